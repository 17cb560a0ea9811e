pkgconfig_DATA += %D%/libtldecode-trace.pc
lib_LTLIBRARIES += libtldecode-trace.la
libtldecode_trace_la_SOURCES = \
	%D%/capture_recorder.c \
	%D%/chrome_recorder.c \
	%D%/clocks.c %D%/clocks.h \
	%D%/collector.c %D%/collector.h \
	%D%/global.c \
	%D%/guard.c %D%/guard.h \
	%D%/instrument_clock.c \
	%D%/instrument_perf.c \
	%D%/instrument_rusage.c \
	%D%/libc.h \
	%D%/lineage.c %D%/lineage.h \
	%D%/pages.c %D%/pages.h \
	%D%/pmu.c %D%/pmu.h \
	%D%/profiler.c \
	%D%/profiler_results.c \
	%D%/profiler_store.h \
	%D%/profiler_tables.c \
	%D%/queue.c %D%/queue.h \
	%D%/registry.c %D%/registry.h \
	%D%/replay.c %D%/replay.h \
	%D%/thread_buffer.c %D%/thread_buffer.h \
	%D%/trace_file.c %D%/trace_file.h \
	%D%/trace_path.c %D%/trace_path.h
# libtldecode exports none of its internals, so the few that are shared are compiled in again.
libtldecode_trace_la_SOURCES += \
	src/lib/base/arena.c \
	src/lib/base/array.c \
	src/lib/base/number.c \
	src/lib/base/problem.c \
	src/lib/base/text.c \
	src/lib/base/writer.c \
	src/common/chrome_events.c \
	src/lib/base/escape.c
libtldecode_trace_la_CFLAGS = $(library_cflags) $(PTHREAD_FLAGS)
libtldecode_trace_la_LIBADD = libtldecode.la
# With nodelete, dlclose() cannot unmap the code of the writing thread.
libtldecode_trace_la_LDFLAGS = -version-info 0:1:0 -no-undefined -Wl,-z,nodelete \
	-Wl,--version-script=$(top_srcdir)/src/trace/libtldecode-trace.sym
EXTRA_libtldecode_trace_la_DEPENDENCIES = src/trace/libtldecode-trace.sym
EXTRA_DIST += src/trace/libtldecode-trace.sym
