libcore_la_SOURCES += \
	%D%/aligned.c \
	%D%/cell.c %D%/cell.h \
	%D%/condition.c \
	%D%/delimited.c \
	%D%/display.c %D%/display.h \
	%D%/grid.c %D%/grid.h \
	%D%/json.c \
	%D%/listing.c \
	%D%/printer.c %D%/printer.h \
	%D%/short_forms.c %D%/short_forms.h \
	%D%/view.c %D%/view.h
