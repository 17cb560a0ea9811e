libengines_a_SOURCES += \
	%D%/backlog.c %D%/backlog.h \
	%D%/child.c %D%/child.h \
	%D%/control.c %D%/control.h \
	%D%/destinations.c %D%/destinations.h \
	%D%/injection.c %D%/injection.h \
	%D%/inspection.c %D%/inspection.h \
	%D%/listener.c %D%/listener.h \
	%D%/notice.h \
	%D%/recorder.c %D%/recorder.h \
	%D%/script.c %D%/script.h \
	%D%/session.c %D%/session.h \
	%D%/spool.c %D%/spool.h \
	%D%/watch.c %D%/watch.h
