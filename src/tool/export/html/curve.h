/* A line chart of any number of points, and the table of its values. */
#ifndef TLD_EXPORT_HTML_CURVE_H
#define TLD_EXPORT_HTML_CURVE_H

#include "export/html/plot.h"
#include "export/html/section.h"

enum {
    CHART_WIDTH = 420,
    CHART_HEIGHT = 140,
    CURVE_COLUMN_WIDTH = 2,
    CURVE_COLUMNS = CHART_WIDTH / CURVE_COLUMN_WIDTH + 1
};

/* The points that fall in one column of a chart. Keeping the extremes keeps every spike. */
struct curve_column {
    uint64_t count;
    uint64_t min;
    uint64_t max;
    double sum;
    bool has_hole;
    bool has_pause;
};

/* Points that follow one another, and share a row in the table of a chart's values. */
struct curve_group {
    uint64_t first_x;
    uint64_t last_x;
    struct curve_column y;
};

/* Set `plot` and `point_count`, and zero the rest. */
struct curve {
    struct plot plot;
    size_t point_count; /* that it is to get */
    size_t added;
    struct curve_group groups[HTML_MAX_ROWS];
    struct curve_column columns[CURVE_COLUMNS];
    bool merged; /* a column holds several points */
};

/* How the table of a curve's values shows one of its two coordinates. */
struct coordinate {
    const char *heading;
    tld_column_type type;
    double multiplier; /* for a real one */
};

/* Each point goes to both: to the chart in the units of its axes, and to the table as recorded. */
void curve_plot_point(struct curve *curve, uint64_t x, uint64_t y);
void curve_list_value(struct curve *curve, uint64_t x, uint64_t y);

/* Draws the chart, and explains its marks. `name` is as for plot_open(). */
void curve_put(const struct curve *curve, const char *name);

/* Error: TLD_E_MEMORY. */
tld_status curve_put_values(const struct html_section *section, const struct curve *curve,
                            struct coordinate x, struct coordinate y);

#endif
