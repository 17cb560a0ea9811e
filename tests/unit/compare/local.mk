tests_unit_unit_SOURCES += \
	%D%/test_compare.c \
	%D%/test_match.c \
	%D%/test_plateaus.c \
	%D%/test_rank_test.c
