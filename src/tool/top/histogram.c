#include "top/histogram.h"

#include "base/compiler.h"

/* The duration that has `rank` others before it: the middle of those in its bucket. */
static uint64_t duration_at(const struct tally *bucket, uint64_t rank)
{
    for (; rank >= bucket->count; bucket++)
        rank -= bucket->count;
    return bucket->min + (bucket->max - bucket->min) / 2;
}

uint64_t histogram_quantile(const struct tally *buckets, uint64_t count, double fraction)
{
    const double place = fraction * (double)(count - 1);
    const uint64_t rank = (uint64_t)place;
    const uint64_t below = duration_at(buckets, rank);
    const uint64_t above = duration_at(buckets, TLD_MIN(rank + 1, count - 1));
    return below + (uint64_t)((double)(above - below) * (place - (double)rank) + 0.5);
}
