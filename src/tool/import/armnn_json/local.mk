libengines_a_SOURCES += \
	%D%/log.c %D%/log.h \
	%D%/names.c %D%/names.h \
	%D%/network.c %D%/network.h \
	%D%/parse.c %D%/parse.h
