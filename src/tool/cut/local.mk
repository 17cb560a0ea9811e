libengines_a_SOURCES += \
	%D%/bridges.c %D%/bridges.h \
	%D%/copier.c %D%/copier.h \
	%D%/cut.c %D%/cut.h \
	%D%/disguise.c %D%/disguise.h \
	%D%/excerpt.c %D%/excerpt.h \
	%D%/proof.c %D%/proof.h \
	%D%/pseudonyms.c %D%/pseudonyms.h \
	%D%/range.c %D%/range.h \
	%D%/samples.c %D%/samples.h \
	%D%/tape.c %D%/tape.h
