#include "export/html/charts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/audit.h"
#include "export/html/plot.h"
#include "export/html/table.h"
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

/* Points that follow one another, and share a row in the table of a chart's values. */
struct group {
    uint64_t first_x;
    uint64_t last_x;
    struct column y;
};

struct curve {
    struct plot plot;
    size_t point_count; /* that it is to get */
    size_t added;
    struct group groups[HTML_MAX_ROWS];
    struct column columns[COLUMNS];
    bool merged; /* a column holds several points */
};

static void add_to_column(struct column *column, uint64_t y)
{
    column->min = column->count > 0 ? TLD_MIN(column->min, y) : y;
    column->max = TLD_MAX(column->max, y);
    column->sum += (double)y;
    column->count++;
}

static void add_point(struct curve *curve, uint64_t x, uint64_t y)
{
    struct column *column = &curve->columns[plot_x(&curve->plot, (double)x) / COLUMN_WIDTH];
    curve->merged |= column->count > 0;
    add_to_column(column, y);
}

static void add_value(struct curve *curve, uint64_t x, uint64_t y)
{
    const size_t group_size = (curve->point_count - 1) / HTML_MAX_ROWS + 1;
    struct group *group = &curve->groups[curve->added++ / group_size];
    group->first_x = group->y.count > 0 ? TLD_MIN(group->first_x, x) : x;
    group->last_x = TLD_MAX(group->last_x, x);
    add_to_column(&group->y, y);
}

/* How the table of a curve's values shows one of its two coordinates. */
struct coordinate {
    const char *heading;
    tld_column_type type;
    double multiplier; /* for a real one */
};

static tld_cell coordinate_cell(const struct coordinate *coordinate, uint64_t value)
{
    return tld_is_real(coordinate->type) ? tld_real_cell((double)value * coordinate->multiplier)
                                         : tld_number_cell(value);
}

static tld_status put_values(const struct html_section *section, const struct curve *curve,
                             struct coordinate x, struct coordinate y)
{
    const bool grouped = curve->point_count > HTML_MAX_ROWS;
    const struct html_column columns[] = {
        {x.heading, x.type},
        {"To", x.type},
        {grouped ? "Min" : y.heading, y.type},
        {"Mean", y.type == TLD_COLUMN_DURATION ? y.type : TLD_COLUMN_REAL},
        {"Max", y.type}};
    struct html_table table = {section, "values", columns, TLD_COUNT(columns),
                               .limit = HTML_MAX_ROWS};
    for (size_t i = 0; i < HTML_MAX_ROWS && curve->groups[i].y.count > 0; i++) {
        const struct group *group = &curve->groups[i];
        const double mean = group->y.sum / (double)group->y.count;
        struct html_row row = {
            {[0] = coordinate_cell(&x, group->first_x), [2] = coordinate_cell(&y, group->y.min)}};
        if (grouped) {
            row.cells[1] = coordinate_cell(&x, group->last_x);
            row.cells[3] = y.type == TLD_COLUMN_DURATION
                               ? tld_number_cell((uint64_t)TLD_MIN(mean, 0x1p63))
                               : tld_real_cell(mean * y.multiplier);
            row.cells[4] = coordinate_cell(&y, group->y.max);
        }
        html_add_row(&table, &row);
    }
    return html_put_table(&table);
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

static void put_curve(const struct curve *curve, const char *name)
{
    plot_open(&curve->plot, name);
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
    const struct audit *audit = section->results->run->audit;
    for (size_t i = 0, next = 0; audit && (loss = audit_loss(audit, i)); i++) {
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
                                   time_axis("Latency", 0, network->latency.max)},
                          .point_count = (size_t)network->latency.count};
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (!inference)
            continue;
        add_point(&curve, inference->number, inference->span.duration);
        add_value(&curve, inference->number, inference->span.duration);
    }
    mark_holes(section, &curve);
    TLD_TRY(mark_pauses(section, &curve));
    tld_put(section->out, "<figure><figcaption>Latency over the run</figcaption>\n");
    put_curve(&curve, "Latency over the run");
    TLD_TRY(put_values(section, &curve, (struct coordinate){"Inference", TLD_COLUMN_NUMBER},
                       (struct coordinate){"Latency", TLD_COLUMN_DURATION}));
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

static uint64_t bin_edge(const struct axis *x, unsigned bin)
{
    return tld_add_capped(x->low + bin / BINS_PER_STEP * x->step,
                          (uint64_t)((double)x->step * (bin % BINS_PER_STEP) / BINS_PER_STEP));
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

static tld_status put_bin_values(const struct html_section *section, const struct axis *x,
                                 const uint64_t *bins)
{
    static const struct html_column columns[] = {{"From", TLD_COLUMN_DURATION},
                                                 {"To", TLD_COLUMN_DURATION},
                                                 {"Inferences", TLD_COLUMN_NUMBER}};
    struct html_table table = {section, "values", columns, TLD_COUNT(columns), .limit = MOST_BINS};
    for (unsigned i = 0; i < MOST_BINS; i++)
        if (bins[i] > 0)
            html_add_row(&table, &(struct html_row){{tld_number_cell(bin_edge(x, i)),
                                                     tld_number_cell(bin_edge(x, i + 1)),
                                                     tld_number_cell(bins[i])}});
    return html_put_table(&table);
}

tld_status html_distribution(const struct html_section *section)
{
    const tld_stats *latency = &section->network->latency;
    const struct axis x = time_axis("Latency", latency->min, latency->max);
    const int bin_count = (int)x.steps * BINS_PER_STEP;
    uint64_t bins[MOST_BINS] = {0};
    const uint64_t fullest = fill_bins(section, &x, bins, bin_count);
    const struct plot plot = {section->out, WIDTH, HEIGHT, x, count_axis("Inferences", 0, fullest)};

    tld_put(plot.out, "<figure><figcaption>Distribution of latency "
                      "<small>with the median dashed</small></figcaption>\n");
    plot_open(&plot, "Distribution of latency");
    for (int i = 0; i < bin_count; i++)
        if (bins[i] > 0)
            put_bin(&plot, WIDTH * i / bin_count, WIDTH * (i + 1) / bin_count, bins[i]);
    tld_putf(plot.out, "<path class=median d=\"M%d 0v%d\"/>",
             plot_x(&plot, (double)latency->median), HEIGHT);
    plot_close(&plot);
    TLD_TRY(put_bin_values(section, &x, bins));
    tld_put(plot.out, "</figure>\n");
    return TLD_OK;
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

static tld_status put_counter_values(const struct html_section *section, const struct curve *curve,
                                     const tld_series *series, const struct scaling *scaling)
{
    const struct coordinate time = {"Time", TLD_COLUMN_DURATION};
    const struct coordinate sample = {"Sample", TLD_COLUMN_NUMBER};
    const struct coordinate value = {"Value",
                                     scaling->multiplier == 1 ? TLD_COLUMN_NUMBER : TLD_COLUMN_REAL,
                                     scaling->multiplier};
    return put_values(section, curve, series->is_timed ? time : sample, value);
}

tld_status html_counter(const struct html_section *section, const tld_series *series)
{
    tld_writer *out = section->out;
    uint64_t first = 0;
    const struct scaling scaling = scaling_of(series);
    const bool has_units = series->units && *series->units && !scaling.is_raw;
    struct curve curve = {.plot = {out, WIDTH, HEIGHT, sample_axis(series, &first),
                                   count_axis(has_units ? series->units : "Value", 0,
                                              in_parts(&scaling, series->max))},
                          .point_count = series->point_count};
    curve.plot.y.scale *= scaling.parts;
    for (size_t i = 0; i < series->point_count; i++) {
        const tld_point *point = &series->points[i];
        const uint64_t x = series->is_timed ? point->timestamp - first : i + 1;
        add_point(&curve, x, in_parts(&scaling, point->value));
        add_value(&curve, x, point->value);
    }
    tld_put(out, "<figure>");
    put_counter_caption(out, series, &scaling);
    put_curve(&curve, series->name);
    TLD_TRY(put_counter_values(section, &curve, series, &scaling));
    tld_put(out, "</figure>\n");
    return TLD_OK;
}
