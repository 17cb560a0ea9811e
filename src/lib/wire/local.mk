libcore_la_SOURCES += \
	%D%/callbacks.h \
	%D%/counter_directory.c \
	%D%/cursor.h \
	%D%/decoder.c %D%/decoder.h \
	%D%/emitter.c %D%/emitter.h \
	%D%/encode_counters.c \
	%D%/encode_messages.c \
	%D%/encoder.c \
	%D%/framer.c %D%/framer.h \
	%D%/header.c %D%/header.h \
	%D%/hooks.h \
	%D%/joins.c %D%/joins.h \
	%D%/layout.c %D%/layout.h \
	%D%/line_ends.h \
	%D%/messages.c \
	%D%/parser.c \
	%D%/payload.c %D%/payload.h \
	%D%/standard.c \
	%D%/sync.c %D%/sync.h \
	%D%/waiting.c
