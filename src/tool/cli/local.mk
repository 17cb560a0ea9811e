tldecode_SOURCES += \
	%D%/atomic_file.c %D%/atomic_file.h \
	%D%/check.c \
	%D%/command.h \
	%D%/cut.c \
	%D%/details.c %D%/details.h \
	%D%/diagnostics.c %D%/diagnostics.h \
	%D%/diff.c \
	%D%/dump.c \
	%D%/export.c \
	%D%/export_raw.c %D%/export_raw.h \
	%D%/formats.c \
	%D%/help.c \
	%D%/keeper.c %D%/keeper.h \
	%D%/live.c %D%/live.h \
	%D%/main.c \
	%D%/notes.c %D%/notes.h \
	%D%/options.c %D%/options.h \
	%D%/output.c %D%/output.h \
	%D%/pager.c %D%/pager.h \
	%D%/printout.c %D%/printout.h \
	%D%/reading.c %D%/reading.h \
	%D%/record.c \
	%D%/report.c \
	%D%/rounds.c %D%/rounds.h \
	%D%/run_folder.c %D%/run_folder.h \
	%D%/run_reader.c %D%/run_reader.h \
	%D%/show.c \
	%D%/supervisor.c %D%/supervisor.h \
	%D%/terminal.c %D%/terminal.h \
	%D%/top.c \
	%D%/top_loop.c %D%/top_loop.h \
	%D%/top_view.c %D%/top_view.h \
	%D%/trend.c \
	%D%/trial.c %D%/trial.h

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = %D%/completion/tldecode
