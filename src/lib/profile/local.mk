libcore_la_SOURCES += \
	%D%/advice.c \
	%D%/arrange.c \
	%D%/asynchronous.c \
	%D%/builder.c \
	%D%/details.c \
	%D%/drift.c \
	%D%/durations.c \
	%D%/fallback.c \
	%D%/finish.h \
	%D%/macs.c %D%/macs.h \
	%D%/marks.c \
	%D%/measure.c \
	%D%/operators.c %D%/operators.h \
	%D%/overhead.c \
	%D%/profile.c \
	%D%/ranking.c %D%/ranking.h \
	%D%/stages.c \
	%D%/stats.c %D%/stats.h \
	%D%/store.h \
	%D%/summaries.c \
	%D%/untimed.c
