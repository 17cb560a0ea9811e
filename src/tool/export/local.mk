libengines_a_SOURCES += \
	%D%/armnn.c \
	%D%/chrome.c \
	%D%/chrome_process.c %D%/chrome_process.h \
	%D%/chrome_slices.c %D%/chrome_slices.h \
	%D%/dot.c \
	%D%/dump.c %D%/dump.h \
	%D%/dump_fields.c %D%/dump_fields.h \
	%D%/dump_hex.c %D%/dump_hex.h \
	%D%/dump_line.c %D%/dump_line.h \
	%D%/exports.h \
	%D%/headline.c \
	%D%/junit.c \
	%D%/known_operators.c %D%/known_operators.h \
	%D%/markup.c %D%/markup.h \
	%D%/notes.c
if HAVE_SQLITE
libengines_a_SOURCES += %D%/sqlite.c
endif
