libengines_a_SOURCES += \
	%D%/anonymizer.c %D%/anonymizer.h \
	%D%/bridges.c %D%/bridges.h \
	%D%/copier.c %D%/copier.h \
	%D%/cut.c %D%/cut.h \
	%D%/excerpt.c %D%/excerpt.h \
	%D%/pseudonyms.c %D%/pseudonyms.h \
	%D%/range.c %D%/range.h \
	%D%/readback.c %D%/readback.h \
	%D%/samples.c %D%/samples.h \
	%D%/tape.c %D%/tape.h
