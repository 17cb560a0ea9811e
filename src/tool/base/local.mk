libengines_a_SOURCES += %D%/error.c %D%/error.h %D%/files.h %D%/signals.h
