libcore_la_SOURCES += \
	%D%/arena.c %D%/arena.h \
	%D%/array.c %D%/array.h \
	%D%/compiler.h \
	%D%/escape.c %D%/escape.h \
	%D%/guid_map.c %D%/guid_map.h \
	%D%/map.c %D%/map.h \
	%D%/number.c %D%/number.h \
	%D%/packer.c %D%/packer.h \
	%D%/problem.c %D%/problem.h \
	%D%/status.c \
	%D%/text.c %D%/text.h \
	%D%/writer.c %D%/writer.h
