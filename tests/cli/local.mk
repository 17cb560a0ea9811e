cli_tests = \
	tests/cli/test_armnn.py \
	tests/cli/test_breakdown.py \
	tests/cli/test_check.py \
	tests/cli/test_chrome.py \
	tests/cli/test_ci.py \
	tests/cli/test_completion.py \
	tests/cli/test_compressed.py \
	tests/cli/test_compute_library.py \
	tests/cli/test_configure.py \
	tests/cli/test_cut.py \
	tests/cli/test_damage.py \
	tests/cli/test_details.py \
	tests/cli/test_diff.py \
	tests/cli/test_diff_run.py \
	tests/cli/test_docs.py \
	tests/cli/test_dlopen.py \
	tests/cli/test_dump.py \
	tests/cli/test_errors.py \
	tests/cli/test_export.py \
	tests/cli/test_follow.py \
	tests/cli/test_foreign.py \
	tests/cli/test_formats.py \
	tests/cli/test_golden.py \
	tests/cli/test_html.py \
	tests/cli/test_html_browser.py \
	tests/cli/test_inject.py \
	tests/cli/test_json.py \
	tests/cli/test_manual.py \
	tests/cli/test_normalize.py \
	tests/cli/test_merge.py \
	tests/cli/test_notes.py \
	tests/cli/test_optional.py \
	tests/cli/test_outline.py \
	tests/cli/test_output.py \
	tests/cli/test_overview.py \
	tests/cli/test_pairing.py \
	tests/cli/test_pasted.py \
	tests/cli/test_pcap.py \
	tests/cli/test_record.py \
	tests/cli/test_report.py \
	tests/cli/test_show.py \
	tests/cli/test_sqlite.py \
	tests/cli/test_streamline.py \
	tests/cli/test_terminal.py \
	tests/cli/test_top.py \
	tests/cli/test_trace.py \
	tests/cli/test_trend.py \
	tests/cli/test_truth.py \
	tests/cli/test_views.py

TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON) -B $(top_srcdir)/tests/cli/tap.py
PY_LOG_DRIVER = $(tap_driver)

if HAVE_PYTHON
TESTS += $(cli_tests)
endif
EXTRA_DIST += $(cli_tests) tests/cli/golden tests/cli/support.py tests/cli/tap.py \
	tests/cli/helptext.py tests/cli/readers.py tests/cli/streams.py tests/cli/traffic.py \
	tests/cli/browser.py tests/cli/pages.py tests/cli/planting.py tests/cli/terminal.py \
	tests/cli/replay.py tests/cli/merged.py
# It reads gigabytes to prove a point about 32 bits, so only `./dev cross armhf` runs it.
EXTRA_DIST += tests/cli/test_large.py
# It is about tldecode-static, so only `./dev static` runs it.
EXTRA_DIST += tests/cli/test_static.py
