dist_man_MANS += \
	man/libtldecode.3 \
	man/tldecode-trace.3 \
	man/tldecode-profiler.3 \
	man/tldecode.1 \
	man/tldecode.5
