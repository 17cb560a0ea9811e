libengines_a_SOURCES += \
	%D%/connections.c %D%/connections.h \
	%D%/frame.c %D%/frame.h \
	%D%/pcap.c %D%/pcap.h \
	%D%/probe.c %D%/probe.h \
	%D%/reassembly.c %D%/reassembly.h \
	%D%/table.c %D%/table.h
