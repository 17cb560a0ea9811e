tldecode_SOURCES += \
	%D%/atomic_file.c %D%/atomic_file.h \
	%D%/capture.c %D%/capture.h \
	%D%/check.c \
	%D%/command.h \
	%D%/connection.c %D%/connection.h \
	%D%/diagnostics.c %D%/diagnostics.h \
	%D%/diff.c \
	%D%/diff_print.c %D%/diff_print.h \
	%D%/diff_side.c %D%/diff_side.h \
	%D%/dump.c \
	%D%/export.c \
	%D%/help.c %D%/help.h \
	%D%/main.c \
	%D%/options.c %D%/options.h \
	%D%/output.c %D%/output.h \
	%D%/profiled.c %D%/profiled.h \
	%D%/progress.c %D%/progress.h \
	%D%/record.c \
	%D%/report.c \
	%D%/show.c \
	%D%/stream.c %D%/stream.h \
	%D%/tables.c %D%/tables.h \
	%D%/tally.c %D%/tally.h

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = %D%/completion/tldecode
