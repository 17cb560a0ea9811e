# Programs for tests/cli/test_trace.py.
check_PROGRAMS += tests/trace/disabled tests/trace/scenarios
AM_TESTS_ENVIRONMENT += export TLD_PROGRAMS='$(abs_top_builddir)';

# The traced example again, which must now link without the library.
tests_trace_disabled_SOURCES = examples/trace.c
tests_trace_disabled_CFLAGS = $(AM_CFLAGS) $(PTHREAD_FLAGS) -DTLD_TRACE_DISABLE

tests_trace_scenarios_CFLAGS = $(AM_CFLAGS) $(PTHREAD_FLAGS)
tests_trace_scenarios_LDADD = libtldecode-trace.la

# For tests/cli/test_dlopen.py.
check_PROGRAMS += tests/trace/plugin_host
tests_trace_plugin_host_CFLAGS = $(AM_CFLAGS) $(PTHREAD_FLAGS)
tests_trace_plugin_host_LDADD = -ldl
