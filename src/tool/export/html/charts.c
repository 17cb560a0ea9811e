#include "export/html/charts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/audit.h"
#include "export/html/plot.h"
#include "export/markup.h"
#include "profile/stats.h"

enum {
    WIDTH = 420,
    HEIGHT = 140,
    COLUMN_WIDTH = 2,
    COLUMNS = WIDTH / COLUMN_WIDTH + 1,
    BINS_PER_STEP = 10,
    PAUSE_PERIODS = 5, /* a wait of this many usual inferences is a pause */
    MOST_PARTS = 1000000000,
    MOST_BINS = AXIS_MOST_STEPS * BINS_PER_STEP
};

/* The points that fall in one column of a chart. Keeping the extremes keeps every spike. */
struct column {
    uint64_t count;
    uint64_t min;
    uint64_t max;
    double sum;
    bool has_hole;
    bool has_pause;
};

struct curve {
    struct plot plot;
    struct column columns[COLUMNS];
    bool merged; /* a column holds several points */
};

static void add_point(struct curve *curve, uint64_t x, uint64_t y)
{
    struct column *column = &curve->columns[plot_x(&curve->plot, (double)x) / COLUMN_WIDTH];
    column->min = column->count > 0 ? TLD_MIN(column->min, y) : y;
    column->max = TLD_MAX(column->max, y);
    column->sum += (double)y;
    curve->merged |= column->count++ > 0;
}

static void put_means(const struct curve *curve)
{
    tld_writer *out = curve->plot.out;
    tld_put(out, "<polyline class=mean points=\"");
    for (int i = 0; i < COLUMNS; i++) {
        const struct column *column = &curve->columns[i];
        if (column->count > 0)
            tld_putf(out, "%d,%d ", i * COLUMN_WIDTH,
                     plot_y(&curve->plot, column->sum / (double)column->count));
    }
    tld_put(out, "\"/>\n");
}

/* A stroke from each column's least value to its greatest, which for one point is a dot. */
static void put_extremes(const struct curve *curve)
{
    const struct plot *plot = &curve->plot;
    tld_putf(plot->out, "<path class=%s d=\"", curve->merged ? "range" : "dots");
    for (int i = 0; i < COLUMNS; i++) {
        const struct column *column = &curve->columns[i];
        if (column->count > 0)
            tld_putf(plot->out, "M%d %dV%d", i * COLUMN_WIDTH, plot_y(plot, (double)column->min),
                     plot_y(plot, (double)column->max));
    }
    tld_put(plot->out, "\"/>\n");
}

/* A line across the chart for each column with a hole, or with a pause. Returns whether any. */
static bool put_breaks(const struct curve *curve, bool holes)
{
    bool any = false;
    for (int i = 0; i < COLUMNS; i++) {
        if (holes ? !curve->columns[i].has_hole : !curve->columns[i].has_pause)
            continue;
        tld_putf(curve->plot.out, "<path class=%s d=\"M%d 0v%d\"><title>%s</title></path>\n",
                 holes ? "hole" : "pause", i * COLUMN_WIDTH, HEIGHT,
                 holes ? "Data was lost here" : "A pause");
        any = true;
    }
    return any;
}

static void put_curve(const struct curve *curve)
{
    plot_open(&curve->plot);
    const bool has_pauses = put_breaks(curve, false);
    const bool has_holes = put_breaks(curve, true);
    put_extremes(curve);
    put_means(curve);
    plot_close(&curve->plot);
    if (has_holes)
        tld_put(curve->plot.out, "<p class=aside>A red line marks a hole: data was lost there, and "
                                 "only the inferences that arrived are numbered.</p>\n");
    if (has_pauses)
        tld_put(curve->plot.out, "<p class=aside>A dotted line marks a pause: the application was "
                                 "idle, or its timeline was off.</p>\n");
    if (curve->merged)
        tld_put(curve->plot.out, "<p class=aside>Close points are merged: the line is their mean, "
                                 "and the band their range.</p>\n");
}

static const tld_span *inference_at(const struct html_section *section, size_t index)
{
    return &section->profile->inferences.at[section->network->inferences[index]].span;
}

/* The column between the inference at `index` and the one before it. */
static struct column *column_before(struct curve *curve, size_t index)
{
    return &curve->columns[plot_x(&curve->plot, (double)index + 0.5) / COLUMN_WIDTH];
}

/* GUIDs count up through a run, so they say between which inferences each loss lies. */
static void mark_holes(const struct html_section *section, struct curve *curve)
{
    const struct loss *loss;
    for (size_t i = 0, next = 0; section->audit && (loss = audit_loss(section->audit, i)); i++) {
        while (next < section->network->inference_count &&
               inference_at(section, next)->guid < loss->first)
            next++;
        column_before(curve, next)->has_hole = true;
    }
}

static uint64_t period_before(const struct html_section *section, size_t index)
{
    return tld_subtract_capped(inference_at(section, index)->start,
                               inference_at(section, index - 1)->start);
}

static tld_status mark_pauses(const struct html_section *section, struct curve *curve)
{
    const size_t count = section->network->inference_count;
    uint64_t *periods = calloc(count + 1, sizeof *periods);
    if (!periods)
        return TLD_E_MEMORY;
    for (size_t i = 1; i < count; i++)
        periods[i - 1] = period_before(section, i);
    const uint64_t usual =
        TLD_MAX(tld_summarise(periods, count - 1).median, section->network->latency.median);
    free(periods);
    for (size_t i = 1; i < count; i++) {
        const uint64_t idle =
            tld_subtract_capped(period_before(section, i), inference_at(section, i - 1)->duration);
        struct column *column = column_before(curve, i);
        column->has_pause |= idle / PAUSE_PERIODS > usual && !column->has_hole;
    }
    return TLD_OK;
}

tld_status html_latency(const struct html_section *section)
{
    const tld_network *network = section->network;
    struct curve curve = {.plot = {section->out, WIDTH, HEIGHT,
                                   count_axis("Inference", 0, network->inference_count),
                                   time_axis("Latency", 0, network->latency.max)}};
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (inference)
            add_point(&curve, inference->number, inference->span.duration);
    }
    mark_holes(section, &curve);
    TLD_TRY(mark_pauses(section, &curve));
    tld_put(section->out, "<figure><figcaption>Latency over the run</figcaption>\n");
    put_curve(&curve);
    tld_put(section->out, "</figure>\n");
    return TLD_OK;
}

/* Returns the count in the fullest bin. */
static uint64_t fill_bins(const struct html_section *section, const struct axis *axis,
                          uint64_t *bins, int bin_count)
{
    uint64_t fullest = 0;
    for (size_t i = 0; i < section->network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (!inference)
            continue;
        const int bin = (int)(bin_count * axis_fraction(axis, (double)inference->span.duration));
        const uint64_t count = ++bins[TLD_MIN(bin, bin_count - 1)];
        fullest = TLD_MAX(fullest, count);
    }
    return fullest;
}

static void put_bin(const struct plot *plot, int left, int right, uint64_t count)
{
    /* At least 2 high, so that a single outlier shows beside a bin of thousands. */
    const int height = TLD_MAX(HEIGHT - plot_y(plot, (double)count), 2);
    tld_putf(plot->out,
             "<rect class=c1 x=%d y=%d width=%d height=%d><title>%" PRIu64
             " inference%s</title></rect>\n",
             left, HEIGHT - height, right - left - 1, height, count, tld_plural(count));
}

void html_distribution(const struct html_section *section)
{
    const tld_stats *latency = &section->network->latency;
    const struct axis x = time_axis("Latency", latency->min, latency->max);
    const int bin_count = (int)x.steps * BINS_PER_STEP;
    uint64_t bins[MOST_BINS] = {0};
    const uint64_t fullest = fill_bins(section, &x, bins, bin_count);
    const struct plot plot = {section->out, WIDTH, HEIGHT, x, count_axis("Inferences", 0, fullest)};

    tld_put(plot.out, "<figure><figcaption>Distribution of latency "
                      "<small>with the median dashed</small></figcaption>\n");
    plot_open(&plot);
    for (int i = 0; i < bin_count; i++)
        if (bins[i] > 0)
            put_bin(&plot, WIDTH * i / bin_count, WIDTH * (i + 1) / bin_count, bins[i]);
    tld_putf(plot.out, "<path class=median d=\"M%d 0v%d\"/>",
             plot_x(&plot, (double)latency->median), HEIGHT);
    plot_close(&plot);
    tld_put(plot.out, "</figure>\n");
}

/* Samples need not be in order of time. `*first` gets the earliest timestamp. */
static struct axis sample_axis(const tld_series *series, uint64_t *first)
{
    if (!series->is_timed)
        return count_axis("Sample", 0, series->point_count);
    uint64_t last = 0;
    *first = UINT64_MAX;
    for (size_t i = 0; i < series->point_count; i++) {
        *first = TLD_MIN(*first, series->points[i].timestamp);
        last = TLD_MAX(last, series->points[i].timestamp);
    }
    return time_axis("Time since the first sample", 0, last - *first);
}

/* An axis holds whole numbers, so a counter is plotted in a power of ten of its units. */
struct scaling {
    double multiplier;
    uint64_t parts; /* of a unit */
    bool is_raw;    /* the multiplier is unknown or does not fit an axis, and so is not used */
};

static struct scaling scaling_of(const tld_series *series)
{
    const double largest = (double)series->max * series->multiplier;
    if (!(series->multiplier > 0 && largest < (double)INT64_MAX) ||
        (largest > 0 && largest * MOST_PARTS < 1))
        return (struct scaling){1, 1, true};
    struct scaling scaling = {series->multiplier, 1};
    while (scaling.multiplier != 1 && largest > 0 && largest * (double)scaling.parts < HEIGHT &&
           scaling.parts < MOST_PARTS)
        scaling.parts *= 10;
    return scaling;
}

static uint64_t in_parts(const struct scaling *scaling, uint64_t value)
{
    const double half = 0.5;
    if (scaling->multiplier == 1)
        return value;
    return (uint64_t)((double)value * scaling->multiplier * (double)scaling->parts + half);
}

static void put_scaled(tld_writer *out, const char *before, const struct scaling *scaling,
                       uint64_t value)
{
    const double scaled = (double)value * scaling->multiplier;
    tld_put(out, before);
    if (scaling->multiplier == 1)
        tld_put_number(out, value);
    else
        tld_put_real(out, scaled, tld_decimals_for(scaled, 2, 3));
}

static void put_counter_caption(tld_writer *out, const tld_series *series,
                                const struct scaling *scaling)
{
    tld_put(out, "<figcaption>");
    html_text(out, series->name, HTML_NAME_BYTES);
    tld_putf(out, " <small>%zu sample%s, ", series->point_count, tld_plural(series->point_count));
    if (series->is_delta) {
        put_scaled(out, "each a change; ", scaling, series->total);
        tld_put(out, " in all");
    } else {
        put_scaled(out, "from ", scaling, series->min);
        put_scaled(out, " to ", scaling, series->max);
    }
    tld_put(out, scaling->is_raw ? ", without its multiplier" : "");
    tld_put(out, "</small></figcaption>\n");
}

void html_counter(tld_writer *out, const tld_series *series)
{
    uint64_t first = 0;
    const struct scaling scaling = scaling_of(series);
    const bool has_units = series->units && *series->units && !scaling.is_raw;
    struct curve curve = {.plot = {out, WIDTH, HEIGHT, sample_axis(series, &first),
                                   count_axis(has_units ? series->units : "Value", 0,
                                              in_parts(&scaling, series->max))}};
    curve.plot.y.scale *= scaling.parts;
    for (size_t i = 0; i < series->point_count; i++) {
        const tld_point *point = &series->points[i];
        add_point(&curve, series->is_timed ? point->timestamp - first : i + 1,
                  in_parts(&scaling, point->value));
    }
    tld_put(out, "<figure>");
    put_counter_caption(out, series, &scaling);
    put_curve(&curve);
    tld_put(out, "</figure>\n");
}
