pkgconfig_DATA += %D%/libtldecode-trace.pc
lib_LTLIBRARIES += libtldecode-trace.la
libtldecode_trace_la_SOURCES = \
	src/trace/capture_recorder.c \
	src/trace/chrome_recorder.c \
	src/trace/collector.c \
	src/trace/collector.h \
	src/trace/global.c \
	src/trace/instrument_clock.c \
	src/trace/instrument_perf.c \
	src/trace/instrument_rusage.c \
	src/trace/instruments.c \
	src/trace/instruments.h \
	src/trace/profiler.c \
	src/trace/profiler_results.c \
	src/trace/profiler_results.h \
	src/trace/profiler_store.h \
	src/trace/profiler_tables.c \
	src/trace/queue.c \
	src/trace/queue.h \
	src/trace/registry.c \
	src/trace/registry.h \
	src/trace/replay.c \
	src/trace/replay.h \
	src/trace/thread_buffer.c \
	src/trace/thread_buffer.h \
	src/trace/trace_file.c \
	src/trace/trace_file.h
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
libtldecode_trace_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete \
	-Wl,--version-script=$(top_srcdir)/src/trace/libtldecode-trace.sym
EXTRA_libtldecode_trace_la_DEPENDENCIES = src/trace/libtldecode-trace.sym
EXTRA_DIST += src/trace/libtldecode-trace.sym
