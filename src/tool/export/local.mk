libengines_a_SOURCES += \
	%D%/armnn.c %D%/armnn.h \
	%D%/chrome.c \
	%D%/chrome_slices.c %D%/chrome_slices.h \
	%D%/database.c %D%/database.h \
	%D%/dot.c \
	%D%/dump_line.c %D%/dump_line.h \
	%D%/exports.h \
	%D%/junit.c %D%/junit.h \
	%D%/markup.c %D%/markup.h \
	%D%/raw.c %D%/raw.h \
	%D%/sqlite.c %D%/sqlite.h
