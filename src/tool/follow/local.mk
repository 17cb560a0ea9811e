libengines_a_SOURCES += %D%/trail.c %D%/trail.h
