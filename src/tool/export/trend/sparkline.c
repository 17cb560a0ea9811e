#include "export/trend/sparkline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/plateaus.h"

/* The tallest bar stands for at least this many times the shortest, so that noise looks flat. */
#define LEAST_RANGE 2.0

static bool has_levels(const struct track *track)
{
    size_t count = 0;
    for (size_t i = 0; track->layer && i < track->points.count; i++)
        count += isnormal(track->points.at[i].level) != 0;
    return count > 1;
}

/* Sets each height to a logarithm, or to NaN if its runs have no time. Error: TLD_E_MEMORY. */
static tld_status find_heights(const struct track *track, size_t run_count, double *heights,
                               size_t bars)
{
    double *values = calloc(track->points.count + 1, sizeof *values);
    if (!values)
        return TLD_E_MEMORY;
    const bool by_level = has_levels(track);
    size_t next = 0;
    for (size_t bar = 0; bar < bars; bar++) {
        const size_t end = (bar + 1) * run_count / bars;
        size_t count = 0;
        for (; next < track->points.count && track->points.at[next].run < end; next++) {
            const struct point *point = &track->points.at[next];
            values[count] = log(by_level ? point->level : point->median);
            count += isfinite(values[count]) != 0;
        }
        heights[bar] = count > 0 ? median_level(values, count) : NAN;
    }
    free(values);
    return TLD_OK;
}

const char *sparkline(const struct track *track, size_t run_count, size_t bars, tld_arena *arena)
{
    static const char *const glyphs[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t tallest = TLD_COUNT(glyphs) - 1;
    double heights[MOST_BARS];
    bars = TLD_MIN(TLD_MIN(bars, run_count), MOST_BARS);
    char *line = tld_arena_alloc(arena, bars + 1, strlen(glyphs[0]));
    if (!line || find_heights(track, run_count, heights, bars) != TLD_OK)
        return NULL;

    double low = INFINITY;
    double high = -INFINITY;
    for (size_t bar = 0; bar < bars; bar++) {
        low = fmin(low, heights[bar]);
        high = fmax(high, heights[bar]);
    }
    const double scale = (double)tallest / fmax(high - low, log(LEAST_RANGE));
    char *at = line;
    for (size_t bar = 0; bar < bars; bar++)
        at = stpcpy(at, isnan(heights[bar]) ? " " : glyphs[lround((heights[bar] - low) * scale)]);
    return line;
}
