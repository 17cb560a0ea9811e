libengines_a_SOURCES += \
	%D%/catalog.c %D%/catalog.h \
	%D%/channels.c %D%/channels.h \
	%D%/counters.c %D%/counters.h \
	%D%/frames.c %D%/frames.h \
	%D%/streamline.c %D%/streamline.h \
	%D%/xml.c %D%/xml.h \
	%D%/zip.c %D%/zip.h
