#include "export/html/counter.h"

#include "export/html/curve.h"
#include "export/markup.h"

enum {
    MOST_PARTS = 1000000000 /* that a unit is divided into */
};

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
    while (scaling.multiplier != 1 && largest > 0 &&
           largest * (double)scaling.parts < CHART_HEIGHT && scaling.parts < MOST_PARTS)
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
    return curve_put_values(section, curve, series->is_timed ? time : sample, value);
}

tld_status html_counter(const struct html_section *section, const tld_series *series)
{
    tld_writer *out = section->out;
    uint64_t first = 0;
    const struct scaling scaling = scaling_of(series);
    const bool has_units = series->units && *series->units && !scaling.is_raw;
    struct curve curve = {.plot = {out, CHART_WIDTH, CHART_HEIGHT, sample_axis(series, &first),
                                   count_axis(has_units ? series->units : "Value", 0,
                                              in_parts(&scaling, series->max))},
                          .point_count = series->point_count};
    curve.plot.y.scale *= scaling.parts;
    for (size_t i = 0; i < series->point_count; i++) {
        const tld_point *point = &series->points[i];
        const uint64_t x = series->is_timed ? point->timestamp - first : i + 1;
        curve_plot_point(&curve, x, in_parts(&scaling, point->value));
        curve_list_value(&curve, x, point->value);
    }
    tld_put(out, "<figure>");
    put_counter_caption(out, series, &scaling);
    curve_put(&curve, series->name);
    TLD_TRY(put_counter_values(section, &curve, series, &scaling));
    tld_put(out, "</figure>\n");
    return TLD_OK;
}
