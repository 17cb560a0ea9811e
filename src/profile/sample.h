/* A sample of times, and the statistics that the comparison needs of it. */
#ifndef TLD_PROFILE_SAMPLE_H
#define TLD_PROFILE_SAMPLE_H

#include "base/array.h"

/* NaN stands for a missing value, and is passed over. All zero is empty. */
typedef TLD_ARRAY(double) tld_times;

/* Drops the missing values and sorts the rest. */
void tld_times_sort(tld_times *times);

/* Of sorted times; NaN if there are none. */
double tld_times_median(const tld_times *times);

/*
 * Of sorted times: the chance that `b` divided by `scale` would rank as far above `a` as it does if
 * the two were alike (Mann-Whitney, one-sided, by the normal approximation).
 */
double tld_rank_chance(const tld_times *a, const tld_times *b, double scale);

/* The least chance that samples of these sizes can give. */
double tld_least_chance(size_t a, size_t b);

#endif
