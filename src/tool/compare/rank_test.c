#include "compare/rank_test.h"

#include <math.h>
#include <stdlib.h>

#include "base/compiler.h"

void times_sort(time_list *times)
{
    size_t kept = 0;
    for (size_t i = 0; i < times->count; i++)
        if (!isnan(times->at[i]))
            times->at[kept++] = times->at[i];
    times->count = kept;
    if (kept > 1)
        qsort(times->at, kept, sizeof times->at[0], tld_compare_doubles);
}

double times_quantile(const time_list *times, double fraction)
{
    if (times->count == 0)
        return NAN;
    const double position = fraction * (double)(times->count - 1);
    const double below = times->at[(size_t)floor(position)];
    return below + (times->at[(size_t)ceil(position)] - below) * (position - floor(position));
}

double times_median(const time_list *times)
{
    return times_quantile(times, 0.5);
}

/* `wins` is the U statistic: the pairs in which the second sample is larger, ties as half. */
static double p_value(double wins, double a, double b)
{
    if (a == 0 || b == 0)
        return 1;
    const double z = (wins - a * b / 2 - 0.5) / sqrt(a * b * (a + b + 1) / 12);
    return erfc(z / sqrt(2)) / 2;
}

double rank_test(const time_list *a, const time_list *b)
{
    double wins = 0;
    size_t below = 0;
    size_t up_to = 0;
    for (size_t i = 0; i < b->count; i++) {
        const double value = b->at[i];
        while (below < a->count && a->at[below] < value)
            below++;
        while (up_to < a->count && a->at[up_to] <= value)
            up_to++;
        wins += (double)(below + up_to) / 2;
    }
    return p_value(wins, (double)a->count, (double)b->count);
}

double smallest_p_value(size_t a, size_t b)
{
    return p_value((double)a * (double)b, (double)a, (double)b);
}
