libcore_la_SOURCES += \
	%D%/advice.c \
	%D%/arrange.c \
	%D%/asynchronous.c \
	%D%/builder.c \
	%D%/details.c \
	%D%/drift.c \
	%D%/durations.c \
	%D%/fallback.c \
	%D%/macs.c %D%/macs.h \
	%D%/marks.c \
	%D%/measure.c \
	%D%/operators.c \
	%D%/overhead.c \
	%D%/profile.c \
	%D%/stages.c \
	%D%/stats.c %D%/stats.h \
	%D%/store.h \
	%D%/summaries.c
