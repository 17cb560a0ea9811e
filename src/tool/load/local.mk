libengines_a_SOURCES += \
	%D%/loader.c %D%/loader.h \
	%D%/problem_log.c %D%/problem_log.h \
	%D%/readers.c %D%/readers.h \
	%D%/replay.c %D%/replay.h \
	%D%/run_folder.c %D%/run_folder.h \
	%D%/runs.c %D%/runs.h
