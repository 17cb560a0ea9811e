libengines_a_SOURCES += \
	%D%/codec.h \
	%D%/codec_gzip.c \
	%D%/codec_xz.c \
	%D%/codec_zstd.c \
	%D%/compressed.c %D%/compressed.h \
	%D%/file.c %D%/file.h \
	%D%/foreign.c %D%/foreign.h \
	%D%/folder.c %D%/folder.h \
	%D%/frame.c %D%/frame.h \
	%D%/pcap.c %D%/pcap.h \
	%D%/receiver.h \
	%D%/source.c %D%/source.h \
	%D%/stream.c %D%/stream.h \
	%D%/tcp_connections.c %D%/tcp_connections.h \
	%D%/tcp_probe.c %D%/tcp_probe.h \
	%D%/tcp_reassembly.c %D%/tcp_reassembly.h \
	%D%/text.c %D%/text.h
