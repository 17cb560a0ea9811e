libengines_a_SOURCES += \
	%D%/assets.c \
	%D%/charts.c \
	%D%/html.c %D%/html.h \
	%D%/plot.c %D%/plot.h \
	%D%/tables.c \
	%D%/text.c \
	%D%/timeline.c
