libengines_a_SOURCES += \
	%D%/slice.c %D%/slice.h \
	%D%/units.c %D%/units.h
