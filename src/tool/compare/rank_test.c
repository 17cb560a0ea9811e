#include "compare/rank_test.h"

#include <math.h>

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
