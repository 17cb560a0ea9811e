tests_unit_unit_SOURCES += \
	%D%/test_instrument_perf.c \
	%D%/test_profiler.c
# The linker cannot wrap the calls of a shared library, so the profiler is compiled in.
tests_unit_unit_SOURCES += \
	src/trace/instrument_clock.c \
	src/trace/instrument_perf.c \
	src/trace/instrument_rusage.c \
	src/trace/pmu.c \
	src/trace/profiler.c \
	src/trace/profiler_results.c \
	src/trace/profiler_tables.c
# test_instrument_perf.c answers for perf_event_open.
tests_unit_unit_LDFLAGS += -Wl,--wrap=syscall
