pkginclude_HEADERS += \
	include/tldecode/encoder.h \
	include/tldecode/model.h \
	include/tldecode/names.h \
	include/tldecode/parser.h \
	include/tldecode/profile.h \
	include/tldecode/status.h \
	include/tldecode/table.h \
	include/tldecode/tldecode.h \
	include/tldecode/wire.h

# The whole library with its internals in reach, for the tool and the tests.
noinst_LTLIBRARIES += libcore.la
libcore_la_SOURCES = \
	src/base/arena.c \
	src/base/arena.h \
	src/base/array.c \
	src/base/array.h \
	src/base/clock.h \
	src/base/compiler.h \
	src/base/descriptor.h \
	src/base/guid_map.c \
	src/base/guid_map.h \
	src/base/map.c \
	src/base/map.h \
	src/base/name_map.h \
	src/base/number.c \
	src/base/number.h \
	src/base/packer.c \
	src/base/packer.h \
	src/base/problem.c \
	src/base/problem.h \
	src/base/status.c \
	src/base/text.c \
	src/base/text.h \
	src/base/writer.c \
	src/base/writer.h \
	src/wire/callbacks.h \
	src/wire/counter_directory.c \
	src/wire/counter_directory.h \
	src/wire/cursor.h \
	src/wire/decoder.c \
	src/wire/decoder.h \
	src/wire/emitter.c \
	src/wire/emitter.h \
	src/wire/encode_counters.c \
	src/wire/encode_messages.c \
	src/wire/encoder.c \
	src/wire/evidence.c \
	src/wire/evidence.h \
	src/wire/framer.c \
	src/wire/framer.h \
	src/wire/header.c \
	src/wire/header.h \
	src/wire/joins.c \
	src/wire/joins.h \
	src/wire/layout.c \
	src/wire/layout.h \
	src/wire/line_ends.h \
	src/wire/messages.c \
	src/wire/messages.h \
	src/wire/parser.c \
	src/wire/payload.c \
	src/wire/payload.h \
	src/wire/standard.c \
	src/wire/waiting.c \
	src/wire/waiting.h \
	src/model/counters.c \
	src/model/counters.h \
	src/model/model.c \
	src/profile/advice.c \
	src/profile/arrange.c \
	src/profile/attribution.c \
	src/profile/attribution.h \
	src/profile/audit.c \
	src/profile/audit.h \
	src/profile/builder.c \
	src/profile/changes.c \
	src/profile/compare.h \
	src/profile/finish.h \
	src/profile/graph.c \
	src/profile/graph.h \
	src/profile/holes.c \
	src/profile/holes.h \
	src/profile/ledger.h \
	src/profile/match.c \
	src/profile/match.h \
	src/profile/match_layers.c \
	src/profile/match_layers.h \
	src/profile/measure.c \
	src/profile/names.c \
	src/profile/overhead.c \
	src/profile/placing.c \
	src/profile/placing.h \
	src/profile/profile.c \
	src/profile/reader.c \
	src/profile/reader.h \
	src/profile/regions.c \
	src/profile/resolver.c \
	src/profile/resolver.h \
	src/profile/runs.c \
	src/profile/runs.h \
	src/profile/sample.c \
	src/profile/sample.h \
	src/profile/stats.c \
	src/profile/stats.h \
	src/profile/store.h \
	src/profile/symbols.c \
	src/profile/symbols.h \
	src/profile/timing.c \
	src/print/aligned.c \
	src/print/cell.c \
	src/print/cell.h \
	src/print/chrome.c \
	src/print/chrome_events.c \
	src/print/chrome_events.h \
	src/print/chrome_slices.c \
	src/print/chrome_slices.h \
	src/print/condition.c \
	src/print/condition.h \
	src/print/delimited.c \
	src/print/display.c \
	src/print/display.h \
	src/print/dot.c \
	src/print/escape.c \
	src/print/escape.h \
	src/print/exports.h \
	src/print/grid.c \
	src/print/grid.h \
	src/print/html.c \
	src/print/html.h \
	src/print/html_assets.c \
	src/print/html_charts.c \
	src/print/html_plot.c \
	src/print/html_plot.h \
	src/print/html_tables.c \
	src/print/html_text.c \
	src/print/html_timeline.c \
	src/print/json.c \
	src/print/junit.c \
	src/print/junit.h \
	src/print/listing.c \
	src/print/outline.c \
	src/print/outline.h \
	src/print/outline_reader.c \
	src/print/printer.c \
	src/print/printer.h \
	src/print/view.c \
	src/print/view.h

lib_LTLIBRARIES += libtldecode.la
libtldecode_la_SOURCES =
libtldecode_la_LIBADD = libcore.la
libtldecode_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/src/libtldecode.sym
EXTRA_libtldecode_la_DEPENDENCIES = src/libtldecode.sym
EXTRA_DIST += src/libtldecode.sym

noinst_LTLIBRARIES += libio.la
libio_la_SOURCES = \
	src/io/child.c \
	src/io/child.h \
	src/io/codec.h \
	src/io/codec_gzip.c \
	src/io/codec_xz.c \
	src/io/codec_zstd.c \
	src/io/compressed.c \
	src/io/compressed.h \
	src/io/connections.c \
	src/io/connections.h \
	src/io/database.c \
	src/io/database.h \
	src/io/draft.c \
	src/io/draft.h \
	src/io/file.c \
	src/io/file.h \
	src/io/frame.c \
	src/io/frame.h \
	src/io/input.c \
	src/io/input.h \
	src/io/listener.c \
	src/io/listener.h \
	src/io/pcap.c \
	src/io/pcap.h \
	src/io/prefix.c \
	src/io/prefix.h \
	src/io/reassembly.c \
	src/io/reassembly.h \
	src/io/receiver.h \
	src/io/source.c \
	src/io/source.h \
	src/io/spool.c \
	src/io/spool.h
libio_la_CFLAGS = $(AM_CFLAGS) $(TOOL_CFLAGS)
libio_la_LIBADD = $(PTHREAD_FLAGS) $(TOOL_LIBS)

bin_PROGRAMS += tldecode
tldecode_SOURCES = \
	src/cli/budget.c \
	src/cli/budget.h \
	src/cli/capture.c \
	src/cli/capture.h \
	src/cli/check.c \
	src/cli/command.h \
	src/cli/connection.c \
	src/cli/connection.h \
	src/cli/demands.c \
	src/cli/demands.h \
	src/cli/diagnostics.c \
	src/cli/diagnostics.h \
	src/cli/diff.c \
	src/cli/diff_print.c \
	src/cli/diff_print.h \
	src/cli/diff_result.c \
	src/cli/diff_result.h \
	src/cli/diff_side.c \
	src/cli/diff_side.h \
	src/cli/dump.c \
	src/cli/dump_line.c \
	src/cli/dump_line.h \
	src/cli/export.c \
	src/cli/export_raw.c \
	src/cli/export_raw.h \
	src/cli/export_sqlite.c \
	src/cli/export_sqlite.h \
	src/cli/findings.c \
	src/cli/findings.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/main.c \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/output.c \
	src/cli/output.h \
	src/cli/profiled.c \
	src/cli/profiled.h \
	src/cli/progress.c \
	src/cli/progress.h \
	src/cli/record.c \
	src/cli/record_control.c \
	src/cli/record_control.h \
	src/cli/record_files.c \
	src/cli/record_files.h \
	src/cli/record_loop.c \
	src/cli/record_loop.h \
	src/cli/record_script.c \
	src/cli/record_script.h \
	src/cli/record_session.c \
	src/cli/record_session.h \
	src/cli/record_watch.c \
	src/cli/record_watch.h \
	src/cli/report.c \
	src/cli/report_tables.c \
	src/cli/report_tables.h \
	src/cli/show.c \
	src/cli/show_armnn.c \
	src/cli/show_armnn.h \
	src/cli/show_tables.c \
	src/cli/show_tables.h \
	src/cli/stream.c \
	src/cli/stream.h \
	src/cli/tables.c \
	src/cli/tables.h \
	src/cli/tally.c \
	src/cli/tally.h
tldecode_CFLAGS = $(AM_CFLAGS) $(TOOL_CFLAGS)
tldecode_LDADD = libio.la libcore.la
