#include "profile/stats.h"

#include <math.h>

#include "base/compiler.h"
#include "base/map.h"

/* Moves the values under `bound` to the front, with no branch to mispredict, and counts them. */
static size_t partition(uint64_t *values, size_t count, uint64_t bound)
{
    size_t under = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t value = values[i];
        values[i] = values[under];
        values[under] = value;
        under += value < bound;
    }
    return under;
}

/* Quickselect: moves the value of that rank to its index, with none larger before it. */
static void select_rank(uint64_t *values, size_t count, size_t rank)
{
    for (uint64_t random = tld_fresh_seed(values); count > 1; random = tld_mix(random + 1)) {
        const uint64_t pivot = values[random % count];
        size_t passed = partition(values, count, pivot);
        if (rank < passed) {
            count = passed;
            continue;
        }
        /* The pivot is the smallest value left, so skip all that equal it. */
        if (passed == 0)
            passed = pivot == UINT64_MAX ? count : partition(values, count, pivot + 1);
        if (rank < passed)
            return;
        values += passed;
        count -= passed;
        rank -= passed;
    }
}

/* The values before `from` are known to be no larger than the result. Rounds down. */
static uint64_t percentile(uint64_t *values, size_t count, size_t from, unsigned percent)
{
    const uint64_t position = (uint64_t)(count - 1) * percent;
    const size_t rank = (size_t)(position / 100);
    const uint64_t fraction = position % 100;
    select_rank(values + from, count - from, rank - from);
    if (fraction == 0)
        return values[rank];

    uint64_t next = UINT64_MAX;
    for (size_t i = rank + 1; i < count; i++)
        next = TLD_MIN(next, values[i]);
    const uint64_t gap = next - values[rank];
    return values[rank] + gap / 100 * fraction + gap % 100 * fraction / 100;
}

static uint64_t deviation(const uint64_t *values, size_t count, double mean)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += ((double)values[i] - mean) * ((double)values[i] - mean);
    return count > 1 ? (uint64_t)fmin(round(sqrt(squares / (double)(count - 1))), 0x1p63) : 0;
}

tld_stats tld_summarise(uint64_t *values, size_t count)
{
    if (count == 0)
        return (tld_stats){0};
    tld_stats stats = {.count = count, .min = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        stats.total = tld_add_capped(stats.total, values[i]);
        stats.min = TLD_MIN(stats.min, values[i]);
        stats.max = TLD_MAX(stats.max, values[i]);
    }
    stats.mean = stats.total / count;
    stats.stddev = deviation(values, count, (double)stats.total / (double)count);
    stats.median = percentile(values, count, 0, 50);
    stats.p95 = percentile(values, count, (count - 1) / 2, 95);
    return stats;
}

uint64_t tld_percentile(uint64_t *values, size_t count, unsigned percent)
{
    return count ? percentile(values, count, 0, percent) : 0;
}

uint64_t tld_p99_of_summarised(uint64_t *values, size_t count)
{
    return count ? percentile(values, count, (size_t)((uint64_t)(count - 1) * 95 / 100), 99) : 0;
}
