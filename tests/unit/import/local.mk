tests_unit_unit_SOURCES += \
	%D%/test_compute_library.c \
	%D%/test_decimal.c \
	%D%/test_details.c \
	%D%/test_log_times.c \
	%D%/test_prefix.c \
	%D%/test_sieve.c
if HAVE_JSON_C
tests_unit_unit_SOURCES += \
	%D%/test_align.c \
	%D%/test_keys.c \
	%D%/test_network.c
tests_unit_unit_CFLAGS += $(JSON_C_CFLAGS)
endif
