EXTRA_DIST += examples/layers.c

# The tests run these.
check_PROGRAMS += examples/instrument examples/trace

examples_instrument_CFLAGS = $(AM_CFLAGS) -finstrument-functions
examples_instrument_LDFLAGS = -export-dynamic
examples_instrument_LDADD = libtldecode-trace.la -ldl

examples_trace_CFLAGS = $(AM_CFLAGS) $(PTHREAD_FLAGS)
examples_trace_LDADD = libtldecode-trace.la
EXTRA_DIST += examples/measure.c
