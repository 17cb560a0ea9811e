#include "compare/times.h"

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
