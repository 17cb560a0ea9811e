EXTRA_DIST += bench/bench.py bench/chrome.py bench/live.py bench/profiles.py bench/streamline.py
EXTRA_DIST += bench/lttng.sh bench/targets.py bench/tracing.py bench/verdicts.py

EXTRA_PROGRAMS += bench/regions bench/tracepoints
bench_regions_SOURCES = bench/regions.c bench/timing.h
bench_regions_LDADD = libtldecode-trace.la libtldecode.la $(PTHREAD_FLAGS)
bench_tracepoints_SOURCES = bench/tracepoints.c bench/provider.h bench/timing.h
bench_tracepoints_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/bench $(LTTNG_CFLAGS)
bench_tracepoints_LDADD = $(LTTNG_LIBS)

# Built on demand, by ./dev bench.
EXTRA_PROGRAMS += bench/parser
bench_parser_SOURCES = bench/parser.c
bench_parser_LDADD = libtldecode-trace.la libtldecode.la

EXTRA_PROGRAMS += bench/repeat
CLEANFILES += bench/repeat$(EXEEXT)
bench_repeat_SOURCES = bench/repeat.c
bench_repeat_LDADD = libtldecode.la
