libcore_la_SOURCES += \
	%D%/attributes.c \
	%D%/attribution.c \
	%D%/descriptions.c \
	%D%/fates.c \
	%D%/graph.c %D%/graph.h \
	%D%/inferences.c \
	%D%/instalment.c %D%/instalment.h \
	%D%/names.c \
	%D%/populate.c %D%/populate.h \
	%D%/reader.c \
	%D%/resolver.c %D%/resolver.h \
	%D%/roles.c \
	%D%/symbols.c %D%/symbols.h \
	%D%/tallies.c %D%/tallies.h
