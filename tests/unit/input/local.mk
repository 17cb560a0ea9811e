tests_unit_unit_SOURCES += \
	%D%/test_connections.c \
	%D%/test_reassembly.c \
	%D%/test_streamline.c \
	%D%/test_text.c
