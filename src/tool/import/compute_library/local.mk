libengines_a_SOURCES += \
	%D%/benchmark.c %D%/benchmark.h \
	%D%/keys.c %D%/keys.h \
	%D%/pretty.c %D%/pretty.h \
	%D%/summaries.c %D%/summaries.h \
	%D%/test.c %D%/test.h
if HAVE_JSON_C
libengines_a_SOURCES += \
	%D%/document.c %D%/document.h \
	%D%/samples.c %D%/samples.h
endif
