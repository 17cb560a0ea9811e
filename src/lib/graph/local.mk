libcore_la_SOURCES += \
	%D%/attribution.c %D%/attribution.h \
	%D%/graph.c %D%/graph.h \
	%D%/names.c \
	%D%/populate.c %D%/populate.h \
	%D%/reader.c \
	%D%/resolver.c %D%/resolver.h \
	%D%/symbols.c %D%/symbols.h
