/* A sample of times, and the statistics that the comparison needs of it. */
#ifndef TLD_COMPARE_RANK_TEST_H
#define TLD_COMPARE_RANK_TEST_H

#include "base/array.h"

/* NaN stands for a missing value, and is passed over. All zero is empty. */
typedef TLD_ARRAY(double) time_list;

/* Drops the missing values and sorts the rest. */
void times_sort(time_list *times);

/* These two are of sorted times, and NaN if there are none. `fraction` is from 0 to 1. */
double times_quantile(const time_list *times, double fraction);
double times_median(const time_list *times);

/*
 * The one-sided Mann-Whitney U test of sorted times, by the normal approximation. Returns the
 * p-value for `b` being larger than `a`.
 */
double rank_test(const time_list *a, const time_list *b);

/* The p-value of samples of these sizes that do not overlap at all. */
double smallest_p_value(size_t a, size_t b);

#endif
