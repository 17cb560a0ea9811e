tests_unit_unit_SOURCES += \
	%D%/test_advice.c \
	%D%/test_attach.c \
	%D%/test_damage.c \
	%D%/test_encoder.c \
	%D%/test_graphs.c \
	%D%/test_instalments.c \
	%D%/test_joins.c \
	%D%/test_latency.c \
	%D%/test_marks.c \
	%D%/test_macs.c \
	%D%/test_memory.c \
	%D%/test_model.c \
	%D%/test_names.c \
	%D%/test_parser.c \
	%D%/test_profile.c \
	%D%/test_property.c \
	%D%/test_short_forms.c \
	%D%/test_table.c \
	%D%/test_verdicts.c
# test_memory.c stands between the code and the allocator.
tests_unit_unit_LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
