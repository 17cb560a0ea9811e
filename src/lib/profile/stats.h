/* Exact statistics of durations. */
#ifndef TLD_PROFILE_STATS_H
#define TLD_PROFILE_STATS_H

#include <tldecode/profile.h>

/* Takes linear time, and reorders the values. */
tld_stats tld_summarise(uint64_t *values, size_t count);

/* The same for one percentile, which is 0 with no values. */
uint64_t tld_percentile(uint64_t *values, size_t count, unsigned percent);

/* The 99th percentile, quickly, of values that are as tld_summarise() left them. */
uint64_t tld_p99_of_summarised(uint64_t *values, size_t count);

/* Absurd timestamps should give an absurdly large total, not a small one. */
static inline uint64_t tld_add_capped(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t tld_subtract_capped(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static inline double tld_percentage(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

#endif
