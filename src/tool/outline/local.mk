libengines_a_SOURCES += \
	%D%/outline.c %D%/outline.h \
	%D%/reader.c
