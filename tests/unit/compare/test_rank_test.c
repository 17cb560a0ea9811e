/* Medians, and the Mann-Whitney test. */
#include "compare/rank_test.h"
#include "suites.h"

#include <math.h>

START_TEST(sorting_drops_missing_values)
{
    double values[] = {7, NAN, 1, 4, NAN, 2};
    time_list times = {values, COUNT(values)};
    times_sort(&times);
    ck_assert_uint_eq(times.count, 4);
    ck_assert_mem_eq(values, ((double[]){1, 2, 4, 7}), 4 * sizeof(double));
}
END_TEST

START_TEST(the_median_is_the_middle_value_or_the_mean_of_two)
{
    double values[] = {1, 2, 4, 7};
    ck_assert_double_eq(times_median(&(time_list){values, 4}), 3);
    ck_assert_double_eq(times_median(&(time_list){values, 3}), 2);
    ck_assert_double_eq(times_quantile(&(time_list){values, 4}, 0.75), 4.75);
    ck_assert_double_nan(times_median(&(time_list){0}));
}
END_TEST

/*
 * U is counted pair by pair. The p-value is the normal tail above U - 1/2, for a mean of n * n / 2
 * and a variance of n * n * (2n + 1) / 12, from Python's statistics.NormalDist.
 */
static struct {
    size_t count;
    double a[5], b[5];
    double p_value;
} samples[] = {
    {3, {1, 2, 3}, {4, 5, 6}, 0.040428},              /* U = 9 */
    {3, {4, 5, 6}, {1, 2, 3}, 0.985452},              /* U = 0 */
    {3, {1, 2, 3}, {1, 2, 3}, 0.586370},              /* U = 4.5 */
    {4, {1, 3, 5, 7}, {4, 6, 8, 9}, 0.096965},        /* U = 13 */
    {5, {1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}, 0.006093}, /* U = 25 */
    {0, {0}, {0}, 1},
};

START_TEST(p_values_follow_the_normal_approximation)
{
    const time_list a = {samples[_i].a, samples[_i].count};
    const time_list b = {samples[_i].b, samples[_i].count};
    ck_assert_double_eq_tol(rank_test(&a, &b), samples[_i].p_value, 1e-6);
}
END_TEST

START_TEST(small_samples_cannot_give_a_small_p_value)
{
    ck_assert_double_eq_tol(smallest_p_value(3, 3), 0.040428, 1e-6);
    ck_assert_double_eq_tol(smallest_p_value(10, 10), 0.000091, 1e-6);
    ck_assert_double_eq(smallest_p_value(0, 100), 1);
}
END_TEST

SUITE(rank_test)
{
    tcase_add_test(tests, sorting_drops_missing_values);
    tcase_add_test(tests, the_median_is_the_middle_value_or_the_mean_of_two);
    ADD_CASES(tests, p_values_follow_the_normal_approximation, samples);
    tcase_add_test(tests, small_samples_cannot_give_a_small_p_value);
}
