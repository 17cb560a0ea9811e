tests_unit_unit_SOURCES += \
	%D%/test_breakdown.c \
	%D%/test_normal.c
