/* A sample of times, and the statistics that the comparison needs of it. */
#ifndef TLD_COMPARE_RANK_TEST_H
#define TLD_COMPARE_RANK_TEST_H

#include "base/array.h"

/* NaN stands for a missing value, and is passed over. All zero is empty. */
typedef TLD_ARRAY(double) time_list;

/* Drops the missing values and sorts the rest. */
void times_sort(time_list *times);

/* Of sorted times; NaN if there are none. */
double times_median(const time_list *times);

/*
 * Of sorted times: the chance that `b` divided by `scale` would rank as far above `a` as it does if
 * the two were alike (Mann-Whitney, one-sided, by the normal approximation).
 */
double rank_chance(const time_list *a, const time_list *b, double scale);

/* The least chance that samples of these sizes can give. */
double least_chance(size_t a, size_t b);

#endif
