libengines_a_SOURCES += \
	%D%/figures.c %D%/figures.h \
	%D%/follower.c %D%/follower.h \
	%D%/histogram.c %D%/histogram.h \
	%D%/monitor.c %D%/monitor.h \
	%D%/server.c %D%/server.h \
	%D%/snapshot.c %D%/snapshot.h \
	%D%/window.c %D%/window.h
