libengines_a_SOURCES += \
	%D%/chrome_events.c %D%/chrome_events.h \
	%D%/clock.h \
	%D%/clock_labels.h \
	%D%/descriptor.h \
	%D%/preload_notes.h
