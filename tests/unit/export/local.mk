tests_unit_unit_SOURCES += \
	%D%/test_dump_fields.c \
	%D%/test_html.c \
	%D%/test_markup.c \
	%D%/test_readings.c
