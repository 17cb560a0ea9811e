/* From one clock to the other, by a trace's readings of both. */
#include <stdlib.h>

#include "export/merge/readings.h"
#include "suites.h"

/* The monotonic clock keeps pace, and then runs at half speed. The others are no readings. */
static const char *const labels[] = {
    "tldecode.clocks 5000 1000", "tldecode.clocks 6000 2000",
    "tldecode.clocks 5500 2500", "tldecode.clocks 6100 2000",
    "tldecode.clocks 6200",      "tldecode.clocks 6300 2100 x",
    "tldecode.clocks  2200",     "tldecode.clocks 99999999999999999999 2300",
    "clocks 6400 2400",          "tldecode.clocks 7000 4000",
};

static const struct reading conversions[] = {
    {4000, 0},    {5000, 1000}, {5123, 1123}, {6000, 2000},
    {6250, 2500}, {7000, 4000}, {7500, 4500}, {UINT64_MAX, UINT64_MAX - 1},
};

START_TEST(a_time_is_interpolated_or_keeps_the_nearest_offset)
{
    struct readings readings = {0};
    for (size_t i = 0; i < COUNT(labels); i++)
        ASSERT_OK(readings_take(&readings, labels[i]));
    ck_assert_uint_eq(readings.pairs.count, 3);
    ck_assert_uint_eq(readings_convert(&readings, conversions[_i].raw), conversions[_i].monotonic);
    free(readings.pairs.at);
}
END_TEST

START_TEST(no_time_comes_before_zero)
{
    struct readings readings = {0};
    ASSERT_OK(readings_take(&readings, "tldecode.clocks 100 9000"));
    ck_assert_uint_eq(readings_convert(&readings, 8950), 50);
    ck_assert_uint_eq(readings_convert(&readings, 20), 0);
    free(readings.pairs.at);
}
END_TEST

SUITE(readings)
{
    ADD_CASES(tests, a_time_is_interpolated_or_keeps_the_nearest_offset, conversions);
    tcase_add_test(tests, no_time_comes_before_zero);
}
