#include "export/html/latency.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/audit.h"
#include "export/html/curve.h"
#include "export/html/table.h"
#include "profile/stats.h"

enum {
    PAUSE_PERIODS = 5, /* a wait of this many usual inferences is a pause */
    BINS_PER_STEP = 10,
    MOST_BINS = AXIS_MOST_STEPS * BINS_PER_STEP
};

static const tld_span *inference_at(const struct html_section *section, size_t index)
{
    return &section->profile->inferences.at[section->network->inferences[index]].span;
}

/* The column between the inference at `index` and the one before it. */
static struct curve_column *column_before(struct curve *curve, size_t index)
{
    return &curve->columns[plot_x(&curve->plot, (double)index + 0.5) / CURVE_COLUMN_WIDTH];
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
        struct curve_column *column = column_before(curve, i);
        column->has_pause |= idle / PAUSE_PERIODS > usual && !column->has_hole;
    }
    return TLD_OK;
}

tld_status html_latency(const struct html_section *section)
{
    const tld_network *network = section->network;
    struct curve curve = {.plot = {section->out, CHART_WIDTH, CHART_HEIGHT,
                                   count_axis("Inference", 0, network->inference_count),
                                   time_axis("Latency", 0, network->latency.max)},
                          .point_count = (size_t)network->latency.count};
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = html_measured(section, i);
        if (!inference)
            continue;
        curve_plot_point(&curve, inference->number, inference->span.duration);
        curve_list_value(&curve, inference->number, inference->span.duration);
    }
    mark_holes(section, &curve);
    TLD_TRY(mark_pauses(section, &curve));
    tld_put(section->out, "<figure><figcaption>Latency over the run</figcaption>\n");
    curve_put(&curve, "Latency over the run");
    TLD_TRY(curve_put_values(section, &curve, (struct coordinate){"Inference", TLD_COLUMN_NUMBER},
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
    const int height = TLD_MAX(CHART_HEIGHT - plot_y(plot, (double)count), 2);
    tld_putf(plot->out,
             "<rect class=c1 x=%d y=%d width=%d height=%d><title>%" PRIu64
             " inference%s</title></rect>\n",
             left, CHART_HEIGHT - height, right - left - 1, height, count, tld_plural(count));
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
    const struct plot plot = {section->out, CHART_WIDTH, CHART_HEIGHT, x,
                              count_axis("Inferences", 0, fullest)};

    tld_put(plot.out, "<figure><figcaption>Distribution of latency "
                      "<small>with the median dashed</small></figcaption>\n");
    plot_open(&plot, "Distribution of latency");
    for (int i = 0; i < bin_count; i++)
        if (bins[i] > 0)
            put_bin(&plot, CHART_WIDTH * i / bin_count, CHART_WIDTH * (i + 1) / bin_count, bins[i]);
    tld_putf(plot.out, "<path class=median d=\"M%d 0v%d\"/>",
             plot_x(&plot, (double)latency->median), CHART_HEIGHT);
    plot_close(&plot);
    TLD_TRY(put_bin_values(section, &x, bins));
    tld_put(plot.out, "</figure>\n");
    return TLD_OK;
}
