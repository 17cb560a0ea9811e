libengines_a_SOURCES += \
	%D%/heaviest.c %D%/heaviest.h \
	%D%/lead.c %D%/lead.h \
	%D%/overview.c \
	%D%/screen.c %D%/screen.h
