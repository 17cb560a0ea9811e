libengines_a_SOURCES += \
	%D%/captures.c \
	%D%/evidence.c %D%/evidence.h \
	%D%/fit.c %D%/fit.h \
	%D%/merge.c %D%/merge.h \
	%D%/readings.c %D%/readings.h \
	%D%/timing.c %D%/timing.h
