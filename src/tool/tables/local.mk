libengines_a_SOURCES += \
	%D%/breakdown.c %D%/breakdown.h \
	%D%/counters.c %D%/counters.h \
	%D%/diff.c \
	%D%/excess.c %D%/excess.h \
	%D%/layer_kernels.c \
	%D%/layers.c \
	%D%/normal.c %D%/normal.h \
	%D%/notes.c \
	%D%/operators.c %D%/operators.h \
	%D%/problems.c \
	%D%/selection.c %D%/selection.h \
	%D%/spans.c \
	%D%/stages.c \
	%D%/streams.c \
	%D%/summary.c \
	%D%/table.c %D%/table.h \
	%D%/tail.c \
	%D%/timeline.c \
	%D%/top.c \
	%D%/totals.c \
	%D%/trend.c
