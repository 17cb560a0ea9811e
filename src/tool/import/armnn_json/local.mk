libengines_a_SOURCES += \
	%D%/braces.c %D%/braces.h \
	%D%/extract.c %D%/extract.h \
	%D%/intrusion.c %D%/intrusion.h \
	%D%/log.c %D%/log.h \
	%D%/log_times.c %D%/log_times.h \
	%D%/lookalike.c %D%/lookalike.h \
	%D%/numeral.c %D%/numeral.h \
	%D%/prefix.c %D%/prefix.h \
	%D%/sieve.c %D%/sieve.h \
	%D%/site.c %D%/site.h \
	%D%/skeleton.c %D%/skeleton.h \
	%D%/style.c %D%/style.h
if HAVE_JSON_C
libengines_a_SOURCES += \
	%D%/align.c %D%/align.h \
	%D%/documents.c %D%/documents.h \
	%D%/graph.c %D%/graph.h \
	%D%/names.c %D%/names.h \
	%D%/network.c %D%/network.h \
	%D%/runs.c %D%/runs.h \
	%D%/stages.c %D%/stages.h \
	%D%/workloads.c %D%/workloads.h \
	%D%/parse.c %D%/parse.h
endif
