libcore_la_SOURCES += \
	%D%/counters.c %D%/counters.h \
	%D%/model.c
