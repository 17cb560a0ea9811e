libengines_a_SOURCES += \
	%D%/lead.c \
	%D%/sheet.c \
	%D%/sparkline.c %D%/sparkline.h
