libengines_a_SOURCES += \
	%D%/report.c %D%/report.h \
	%D%/show.c %D%/show.h
