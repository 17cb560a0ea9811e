libengines_a_SOURCES += %D%/log.c %D%/log.h
if HAVE_JSON_C
libengines_a_SOURCES += \
	%D%/align.c %D%/align.h \
	%D%/names.c %D%/names.h \
	%D%/network.c %D%/network.h \
	%D%/runs.c %D%/runs.h \
	%D%/workloads.c %D%/workloads.h \
	%D%/parse.c %D%/parse.h
endif
