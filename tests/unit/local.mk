# To add a suite: list its file here, and its name in suites.h.
check_PROGRAMS += tests/unit/unit
TESTS += tests/unit/unit

tests_unit_unit_SOURCES = \
	tests/unit/fixture.c \
	tests/unit/fixture.h \
	tests/unit/main.c \
	tests/unit/suites.h \
	tests/unit/test_damage.c \
	tests/unit/test_encoder.c \
	tests/unit/test_html.c \
	tests/unit/test_joins.c \
	tests/unit/test_memory.c \
	tests/unit/test_model.c \
	tests/unit/test_names.c \
	tests/unit/test_parser.c \
	tests/unit/test_profile.c \
	tests/unit/test_profiler.c \
	tests/unit/test_property.c \
	tests/unit/test_table.c \
	tests/unit/transcript.c \
	tests/unit/transcript.h
# The linker cannot wrap the calls of a shared library, so the profiler is compiled in.
tests_unit_unit_SOURCES += \
	src/trace/instrument_clock.c \
	src/trace/instrument_perf.c \
	src/trace/instrument_rusage.c \
	src/trace/instruments.c \
	src/trace/profiler.c \
	src/trace/profiler_results.c \
	src/trace/profiler_tables.c
tests_unit_unit_CPPFLAGS = $(AM_CPPFLAGS) -DCAPTURES='"$(abs_top_srcdir)/captures"'
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
# test_memory.c stands between the code and the allocator.
tests_unit_unit_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
# test_profiler.c answers for perf_event_open.
tests_unit_unit_LDFLAGS += -Wl,--wrap=syscall
tests_unit_unit_LDADD = libio.la libcore.la $(CHECK_LIBS)
