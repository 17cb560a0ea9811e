/* Whether one sample of times is larger than another. */
#ifndef TLD_COMPARE_RANK_TEST_H
#define TLD_COMPARE_RANK_TEST_H

#include "compare/times.h"

/*
 * The one-sided Mann-Whitney U test of sorted times, by the normal approximation. Returns the
 * p-value for `b` being larger than `a`.
 */
double rank_test(const time_list *a, const time_list *b);

/* The p-value of samples of these sizes that do not overlap at all. */
double smallest_p_value(size_t a, size_t b);

#endif
