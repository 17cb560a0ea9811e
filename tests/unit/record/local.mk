tests_unit_unit_SOURCES += \
	%D%/scratch.c %D%/scratch.h \
	%D%/test_backlog.c \
	%D%/test_destinations.c \
	%D%/test_inspection.c \
	%D%/test_recorder.c \
	%D%/test_script.c \
	%D%/test_session.c \
	%D%/test_watch.c
