libengines_a_SOURCES += \
	%D%/bare.c %D%/bare.h \
	%D%/codec.h \
	%D%/codec_gzip.c \
	%D%/codec_xz.c \
	%D%/codec_zstd.c \
	%D%/compressed.c %D%/compressed.h \
	%D%/file.c %D%/file.h \
	%D%/foreign.c %D%/foreign.h \
	%D%/folder.c %D%/folder.h \
	%D%/receiver.h \
	%D%/source.c %D%/source.h \
	%D%/stream.c %D%/stream.h \
	%D%/text.c %D%/text.h
