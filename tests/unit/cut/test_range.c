/* The argument of --inferences. */
#include "suites.h"

#include "cut/range.h"

static const struct {
    const char *text;
    struct inference_range range;
} ranges[] = {
    {"2-4", {2, 4}}, {"7", {7, 7}}, {"3-3", {3, 3}}, {"5-", {5, UINT64_MAX}}, {"-6", {1, 6}},
};

START_TEST(reads_a_range)
{
    struct inference_range range;
    struct error error;
    ASSERT_OK(parse_inference_range(ranges[_i].text, &range, &error));
    ck_assert_uint_eq(range.first, ranges[_i].range.first);
    ck_assert_uint_eq(range.last, ranges[_i].range.last);
}
END_TEST

static const char *const mistakes[] = {
    "", "-", "0", "0-3", "-0", "4-2", "1-2-3", "--2", "a", "1,2", "1.5", "99999999999999999999",
};

START_TEST(refuses_a_mistake)
{
    struct inference_range range;
    struct error error;
    ck_assert_int_eq(parse_inference_range(mistakes[_i], &range, &error), E_REFUSED);
}
END_TEST

SUITE(range)
{
    ADD_CASES(tests, reads_a_range, ranges);
    ADD_CASES(tests, refuses_a_mistake, mistakes);
}
