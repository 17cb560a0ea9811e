libcore_la_SOURCES += \
	%D%/advice.c \
	%D%/arrange.c \
	%D%/builder.c \
	%D%/measure.c \
	%D%/overhead.c \
	%D%/profile.c \
	%D%/stats.c %D%/stats.h \
	%D%/store.h
