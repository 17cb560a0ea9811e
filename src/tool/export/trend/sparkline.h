/* A track as a row of bars. */
#ifndef TLD_EXPORT_TREND_SPARKLINE_H
#define TLD_EXPORT_TREND_SPARKLINE_H

#include "compare/trend.h"

enum {
    MOST_BARS = 24
};

/*
 * A bar for each run, or for the median of each few if there are more runs than `bars`. The bars
 * show a layer's levels, or else the medians. NULL without memory.
 */
const char *sparkline(const struct track *track, size_t run_count, size_t bars, tld_arena *arena);

#endif
