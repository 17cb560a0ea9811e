libengines_a_SOURCES += %D%/error.c %D%/error.h %D%/excerpt.c %D%/excerpt.h %D%/files.h %D%/signals.h
