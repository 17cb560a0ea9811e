libengines_a_SOURCES += \
	%D%/child.c %D%/child.h \
	%D%/control.c %D%/control.h \
	%D%/files.c %D%/files.h \
	%D%/listener.c %D%/listener.h \
	%D%/recorder.c %D%/recorder.h \
	%D%/script.c %D%/script.h \
	%D%/session.c %D%/session.h \
	%D%/spool.c %D%/spool.h \
	%D%/watch.c %D%/watch.h
