tests_unit_unit_SOURCES += \
	%D%/test_cut.c \
	%D%/test_pseudonyms.c \
	%D%/test_range.c
