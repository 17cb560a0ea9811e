libengines_a_SOURCES += \
	%D%/chain.c %D%/chain.h \
	%D%/clocks.c %D%/clocks.h \
	%D%/details.c %D%/details.h \
	%D%/pairing.c %D%/pairing.h \
	%D%/transfer.c %D%/transfer.h
