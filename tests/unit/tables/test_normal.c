/* The stand-ins of --normalize, in streams small enough to work out by hand. */
#include "fixture.h"
#include "suites.h"
#include "tables/normal.h"

#define STREAM(fields) METADATA NEW_DIRECTORY MESSAGES(KEYS fields)
#define KEYS                                                                                       \
    "0 100.8 'name' 0 101.8 'type' 0 102.8 'processId' 0 103.8 'inference' "                       \
    "0 104.8 'execution_of' "

enum {
    KEY_COUNT = 5
};

struct sample {
    tld_model *model;
    tld_names *names;
    struct normal *normal;
};

static struct sample normalize(const char *fields)
{
    tld_parser *parser = tld_parser_new();
    struct sample sample = {tld_model_new(), tld_names_new()};
    ASSERT_OK(tld_model_attach(sample.model, parser, TLD_RECORD_TIMELINE));
    ASSERT_OK(tld_names_attach(sample.names, parser));
    consume(parser, assemble(fields, false));
    sample.normal = normal_new(sample.model, sample.names);
    ck_assert_ptr_nonnull(sample.normal);
    return sample;
}

static void sample_free(struct sample sample)
{
    normal_free(sample.normal);
    tld_names_free(sample.names);
    tld_model_free(sample.model);
}

START_TEST(a_stand_in_goes_by_the_name_and_namesakes_by_their_order)
{
    const struct sample one = normalize(STREAM("0 110.8 'a' 1 0.8 3 3 20.8 0.8 110.8 100.8"));
    const struct sample other =
        normalize(STREAM("0 120.8 'b' 0 121.8 'a' 1 0.8 1 1.8 1 2.8 3 3 30.8 0.8 120.8 100.8 "
                         "3 3 31.8 1.8 121.8 100.8 3 3 32.8 2.8 121.8 100.8"));
    ck_assert_uint_eq(normal_guid(one.normal, 0), normal_guid(other.normal, 1));
    ck_assert_uint_eq(normal_guid(one.normal, 20), normal_guid(other.normal, 31));
    ck_assert_uint_ne(normal_guid(one.normal, 0), normal_guid(other.normal, 0));
    ck_assert_uint_ne(normal_guid(one.normal, 0), normal_guid(other.normal, 2));
    sample_free(one);
    sample_free(other);
}
END_TEST

START_TEST(times_threads_and_the_pid_are_small_numbers)
{
    /* Network 0 has the inferences 1 and 2, with the events 3 and 4. */
    const struct sample sample =
        normalize(STREAM("0 110.8 '4242' 1 0.8 3 3 20.8 0.8 110.8 102.8 "
                         "1 1.8 3 3 21.8 1.8 103.8 101.8 3 0 22.8 0.8 1.8 104.8 "
                         "1 2.8 3 3 23.8 2.8 103.8 101.8 3 0 24.8 0.8 2.8 104.8 "
                         "4 500.8 900 3.8 3 1 25.8 1.8 3.8 0.8 "
                         "4 600.8 70 4.8 3 1 26.8 2.8 4.8 0.8"));
    ck_assert_uint_eq(normal_time(sample.normal, 3), 1);
    ck_assert_uint_eq(normal_time(sample.normal, 4), 2);
    ck_assert_uint_eq(normal_guid(sample.normal, 26) / 100000, 2);
    ck_assert_uint_eq(normal_thread(sample.normal, 900), 1);
    ck_assert_uint_eq(normal_thread(sample.normal, 70), 2);
    ck_assert_str_eq(normal_text(sample.normal, 110, "4242"), "1");
    ck_assert_str_eq(normal_text(sample.normal, 103, "inference"), "inference");
    sample_free(sample);
}
END_TEST

static const struct {
    const char *stream;
    const char *kept; /* a 1 or a 0 for each label after the keys */
    size_t left_out;
} label_cases[] = {
    {STREAM("0 110.8 'a' 0 110.8 'a'"), "11", 0},
    {STREAM("0 111.8 'tldecode.boot x' 0 110.8 'a' 0 112.8 'tldecode.clocks 1 2' 0 110.8 'a'"),
     "0100", 3},
    /* A region may have any name. */
    {STREAM("0 110.8 'tldecode.clocks 1 2' 1 0.8 3 3 20.8 0.8 110.8 100.8"), "1", 0},
};

START_TEST(only_a_trace_loses_labels)
{
    const struct sample sample = normalize(label_cases[_i].stream);
    bytes kept = {0};
    for (size_t row = KEY_COUNT; row < tld_model_count(sample.model, TLD_RECORD_LABEL); row++)
        bytes_printf(&kept, "%d", normal_keeps_label(sample.normal, row));
    ck_assert_str_eq(bytes_text(&kept), label_cases[_i].kept);
    ck_assert_uint_eq(normal_left_out(sample.normal), label_cases[_i].left_out);
    bytes_free(&kept);
    sample_free(sample);
}
END_TEST

SUITE(normal)
{
    tcase_add_test(tests, a_stand_in_goes_by_the_name_and_namesakes_by_their_order);
    tcase_add_test(tests, times_threads_and_the_pid_are_small_numbers);
    ADD_CASES(tests, only_a_trace_loses_labels, label_cases);
}
