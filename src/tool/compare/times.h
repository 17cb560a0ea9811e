/* A sample of times in nanoseconds, and its quantiles. */
#ifndef TLD_COMPARE_TIMES_H
#define TLD_COMPARE_TIMES_H

#include <math.h>
#include <stdint.h>

#include "base/array.h"

/* NaN stands for a missing value, and is passed over. All zero is empty. */
typedef TLD_ARRAY(double) time_list;

/* Drops the missing values and sorts the rest. */
void times_sort(time_list *times);

/* These two are of sorted times, and NaN if there are none. `fraction` is from 0 to 1. */
double times_quantile(const time_list *times, double fraction);
double times_median(const time_list *times);

/* A time as a duration; 0 for NaN. */
static inline uint64_t whole_nanoseconds(double time)
{
    return (uint64_t)fmin(fmax(time, 0), 0x1p63);
}

#endif
