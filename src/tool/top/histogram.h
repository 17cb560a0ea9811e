/* Quantiles in little memory: durations that differ by under 1 part in 64 share a bucket. */
#ifndef TLD_TOP_HISTOGRAM_H
#define TLD_TOP_HISTOGRAM_H

#include "top/window.h"

/* The number of a duration's bucket. A longer duration never has a lower one. */
static inline uint32_t bucket_of(uint64_t duration)
{
    const unsigned kept_bits = 7;
    const unsigned bits = 64 - (unsigned)__builtin_clzll(duration | 1);
    const unsigned dropped = bits > kept_bits ? bits - kept_bits : 0;
    return dropped << kept_bits | (uint32_t)(duration >> dropped);
}

/*
 * The quantile at `fraction`, interpolated as a profile's are and within 1% of that. `buckets` are
 * in order, and hold `count` durations in all, which is at least one.
 */
uint64_t histogram_quantile(const struct tally *buckets, uint64_t count, double fraction);

#endif
