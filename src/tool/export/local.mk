libengines_a_SOURCES += \
	%D%/armnn.c \
	%D%/chrome.c \
	%D%/chrome_slices.c %D%/chrome_slices.h \
	%D%/dot.c \
	%D%/dump.c %D%/dump.h \
	%D%/dump_line.c %D%/dump_line.h \
	%D%/exports.h \
	%D%/headline.c %D%/headline.h \
	%D%/junit.c %D%/junit.h \
	%D%/junit_cases.c \
	%D%/markup.c %D%/markup.h \
	%D%/raw.c %D%/raw.h
if HAVE_SQLITE
libengines_a_SOURCES += %D%/sqlite.c
endif
