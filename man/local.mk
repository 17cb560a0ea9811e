dist_man_MANS += \
	man/libtldecode.3 \
	man/tldecode-check.1 \
	man/tldecode-cut.1 \
	man/tldecode-diff.1 \
	man/tldecode-dump.1 \
	man/tldecode-export.1 \
	man/tldecode-inputs.7 \
	man/tldecode-outline.5 \
	man/tldecode-profiler.3 \
	man/tldecode-record.1 \
	man/tldecode-report.1 \
	man/tldecode-rules.7 \
	man/tldecode-show.1 \
	man/tldecode-top.1 \
	man/tldecode-trace.3 \
	man/tldecode-trend.1 \
	man/tldecode.1 \
	man/tldecode.5
