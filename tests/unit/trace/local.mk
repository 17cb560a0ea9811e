tests_unit_unit_SOURCES += \
	%D%/test_capture_recorder.c \
	%D%/test_instrument_perf.c \
	%D%/test_lineage.c \
	%D%/test_profiler.c \
	%D%/test_replay.c \
	%D%/test_trace_path.c \
	%D%/writers.h
# The shared library hides its internals, and its calls cannot be wrapped, so these are compiled in.
tests_unit_unit_SOURCES += \
	src/trace/capture_recorder.c \
	src/trace/clocks.c \
	src/trace/guard.c \
	src/trace/instrument_clock.c \
	src/trace/instrument_perf.c \
	src/trace/instrument_rusage.c \
	src/trace/lineage.c \
	src/trace/pages.c \
	src/trace/pmu.c \
	src/trace/profiler.c \
	src/trace/profiler_results.c \
	src/trace/profiler_tables.c \
	src/trace/replay.c \
	src/trace/trace_file.c \
	src/trace/trace_path.c
# test_instrument_perf.c answers for perf_event_open.
tests_unit_unit_LDFLAGS += -Wl,--wrap=syscall
