libcore_la_SOURCES += \
	%D%/attribution.c \
	%D%/descriptions.c \
	%D%/graph.c %D%/graph.h \
	%D%/inferences.c \
	%D%/names.c \
	%D%/populate.c \
	%D%/reader.c \
	%D%/resolver.c %D%/resolver.h \
	%D%/roles.c \
	%D%/symbols.c %D%/symbols.h \
	%D%/tallies.c %D%/tallies.h
