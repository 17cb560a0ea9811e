#include "suites.h"
#include "transcript.h"

#include <string.h>

static tld_model *load(bytes stream, unsigned kinds)
{
    tld_model *model = tld_model_new();
    tld_parser *parser = tld_parser_new();

    ASSERT_OK(tld_model_attach(model, parser, kinds));
    consume(parser, stream);
    return model;
}

/* Appends the lines of `text` that start with `prefix`. */
static void add_lines(bytes *to, const char *text, const char *prefix)
{
    while (*text) {
        size_t length = strcspn(text, "\n") + 1;

        if (strncmp(text, prefix, strlen(prefix)) == 0)
            bytes_add(to, text, length);
        text += length;
    }
}

static const char *const captures[] = {"armnn-20.02/tiny", "armnn-20.05/tiny",
                                       "armnn-20.08/name-longest", "damaged/network-missing"};

START_TEST(stores_every_message_in_order)
{
    tld_model *model = load(read_capture(captures[_i], ".bin"), TLD_RECORD_TIMELINE);
    bytes records = read_capture(captures[_i], ".records.tsv");
    bytes actual = {0};
    bytes expected = {0};

#define LIST(kind, KIND)                                                                           \
    add_lines(&expected, records.data, #kind "\t");                                                \
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_##KIND); i++) {                       \
        tld_##kind record = tld_model_##kind(model, i);                                            \
        write_##kind(&actual, &record);                                                            \
    }
    LIST(label, LABEL)
    LIST(entity, ENTITY)
    LIST(event_class, EVENT_CLASS)
    LIST(event, EVENT)
    LIST(relationship, RELATIONSHIP)

    assert_same_bytes(captures[_i], &actual, &expected);
    bytes_free(&actual);
    bytes_free(&expected);
    bytes_free(&records);
    tld_model_free(model);
}
END_TEST

START_TEST(keeps_all_64_bits_of_each_field)
{
    tld_model *model = load(assemble(METADATA NEW_DIRECTORY MESSAGES(
                                         "3 0 1.8 2.8 3.8 4.8  3 -1 -2.8 0x100000000.8 -4.8 -5.8"),
                                     false),
                            TLD_RECORD_RELATIONSHIP);
    tld_relationship wide = tld_model_relationship(model, 1);

    ck_assert_uint_eq(tld_model_relationship(model, 0).tail, 3);
    ck_assert_uint_eq(wide.type, UINT32_MAX);
    ck_assert_uint_eq(wide.guid, UINT64_MAX - 1);
    ck_assert_uint_eq(wide.head, UINT64_C(1) << 32);
    ck_assert_uint_eq(wide.tail, UINT64_MAX - 3);
    ck_assert_uint_eq(wide.attribute, UINT64_MAX - 4);
    tld_model_free(model);
}
END_TEST

START_TEST(stores_only_the_kinds_asked_for)
{
    tld_model *model = load(assemble(METADATA NEW_DIRECTORY NEW_MESSAGES, false), TLD_RECORD_EVENT);

    for (unsigned kind = 1; kind < TLD_RECORD_ALL; kind <<= 1)
        ck_assert_uint_eq(tld_model_count(model, kind), kind == TLD_RECORD_EVENT);
    ck_assert_uint_eq(tld_model_event(model, 0).timestamp, 500);
    ck_assert_uint_eq(tld_model_event(model, 1).timestamp, 0);
    ck_assert_ptr_null(tld_model_label(model, 0).value);
    tld_model_free(model);
}
END_TEST

START_TEST(stores_repeated_directories_once)
{
    tld_model *model = load(read_capture("armnn-20.08/directories-twice", ".bin"), TLD_RECORD_ALL);

    ck_assert_uint_eq(tld_model_count(model, TLD_RECORD_DECLARATION), 5);
    ck_assert_str_eq(tld_model_declaration(model, 4).arg_names, "timestamp,threadId,eventGuid");
    ck_assert_uint_eq(tld_model_count(model, TLD_RECORD_COUNTER), 5);
    tld_model_free(model);
}
END_TEST

START_TEST(stores_packets_counters_and_samples)
{
    tld_model *model = load(read_capture("armnn-20.08/no-timeline", ".bin"), TLD_RECORD_ALL);
    tld_packet_record selection = tld_model_packet(model, 2);

    ck_assert_uint_eq(tld_model_count(model, TLD_RECORD_PACKET), 101);
    ck_assert_int_eq(selection.kind, TLD_PACKET_SELECTION);
    ck_assert_uint_eq(selection.offset, 839);
    ck_assert_uint_eq(selection.length, 14);

    ck_assert_str_eq(tld_model_counter(model, 0).category, "ArmNN_Runtime");
    ck_assert_str_eq(tld_model_find_counter(model, 4)->counter.name, "Inferences run");
    ck_assert_ptr_null(tld_model_find_counter(model, 5));

    ck_assert_uint_eq(tld_model_count(model, TLD_RECORD_SAMPLE), 490);
    ck_assert_uint_eq(tld_model_sample(model, 2).timestamp, UINT64_C(0x140a0c44f01));
    ck_assert_uint_eq(tld_model_sample(model, 2).uid, 2);
    ck_assert_uint_eq(tld_model_sample(model, 2).value, 1);
    tld_model_free(model);
}
END_TEST

SUITE(model)
{
    ADD_CASES(tests, stores_every_message_in_order, captures);
    tcase_add_test(tests, keeps_all_64_bits_of_each_field);
    tcase_add_test(tests, stores_only_the_kinds_asked_for);
    tcase_add_test(tests, stores_repeated_directories_once);
    tcase_add_test(tests, stores_packets_counters_and_samples);
}
