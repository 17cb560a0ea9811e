pkginclude_HEADERS = \
	%D%/tldecode/encoder.h \
	%D%/tldecode/model.h \
	%D%/tldecode/names.h \
	%D%/tldecode/parser.h \
	%D%/tldecode/profile.h \
	%D%/tldecode/profiler.h \
	%D%/tldecode/status.h \
	%D%/tldecode/table.h \
	%D%/tldecode/tldecode.h \
	%D%/tldecode/trace.h \
	%D%/tldecode/wire.h
