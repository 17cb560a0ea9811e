#include "tables/report.h"

#include <stdlib.h>

#include "cli/diagnostics.h"
#include "profile/store.h"
#include "table/cell.h"

static const tld_profile *profile_of(const void *source)
{
    return ((const struct report_rows *)source)->profile;
}

static tld_id id_of(const void *source, size_t row)
{
    return ((const struct report_rows *)source)->ids[row];
}

static tld_cell network_cell(const tld_profile *profile, tld_id network)
{
    return tld_ordinal_cell(profile->networks.at[network].number);
}

static tld_cell thread_cell(const tld_profile *profile, tld_id thread)
{
    return thread == TLD_NONE ? TLD_NO_CELL : tld_number_cell(profile->threads.at[thread].id);
}

/* A statistic of nothing is missing, not zero. */
static tld_cell statistic(const tld_stats *stats, uint64_t value)
{
    return tld_optional_cell(stats->count > 0, value);
}

static const tld_column summary_columns[] = {
    {"network", TLD_COLUMN_NUMBER},
    {"layers", TLD_COLUMN_NUMBER},
    {"inferences", TLD_COLUMN_NUMBER},
    {"unfinished", TLD_COLUMN_NUMBER},
    {"min_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"median_ns", TLD_COLUMN_DURATION},
    {"p95_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"max_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"overhead_ns", TLD_COLUMN_DURATION},
    {"unattributed_ns", TLD_COLUMN_DURATION},
    {"total_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"load_ns", TLD_COLUMN_DURATION},
    {"optimize_ns", TLD_COLUMN_DURATION},
    {"unfinished_spans", TLD_COLUMN_NUMBER, TLD_COLUMN_DETAIL},
    {"unattributed_reason", TLD_COLUMN_TEXT, TLD_COLUMN_DETAIL},
};

static void summary_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_network *network = &profile_of(source)->networks.at[id_of(source, row)];
    const tld_stats *latency = &network->latency;
    *cells++ = tld_number_cell(network->number);
    *cells++ = tld_number_cell(network->layer_count - network->region_count);
    *cells++ = tld_number_cell(latency->count);
    *cells++ = tld_number_cell(network->unfinished);
    *cells++ = statistic(latency, latency->min);
    *cells++ = statistic(latency, latency->median);
    *cells++ = statistic(latency, latency->p95);
    *cells++ = statistic(latency, latency->max);
    *cells++ = tld_number_cell(network->overhead);
    *cells++ = tld_number_cell(network->unattributed);
    *cells++ = tld_number_cell(latency->total);
    *cells++ = tld_optional_cell(network->load_time > 0, network->load_time);
    *cells++ = tld_optional_cell(network->optimize_time > 0, network->optimize_time);
    *cells++ = tld_number_cell(network->unfinished_spans);
    *cells = tld_text_cell(network->unattributed_reason);
}

static const tld_column layer_columns[] = {
    {"network", TLD_COLUMN_NUMBER},
    {"index", TLD_COLUMN_NUMBER},
    {"layer", TLD_COLUMN_TEXT},
    {"backend", TLD_COLUMN_TEXT},
    {"count", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"total_ns", TLD_COLUMN_DURATION},
    {"share", TLD_COLUMN_PERCENT},
    {"min_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"median_ns", TLD_COLUMN_DURATION},
    {"mean_ns", TLD_COLUMN_DURATION, TLD_COLUMN_DETAIL},
    {"p95_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"max_ns", TLD_COLUMN_DURATION, TLD_COLUMN_LESSER},
    {"stddev_ns", TLD_COLUMN_DURATION, TLD_COLUMN_DETAIL},
    {"parent", TLD_COLUMN_NUMBER},
    {"self_ns", TLD_COLUMN_DURATION},
    {"kernel_ns", TLD_COLUMN_DURATION},
};

static void layer_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct report_rows *rows = source;
    const tld_profile *profile = rows->profile;
    const tld_layer *layer = &profile->layers.at[id_of(source, row)];
    const tld_stats *time = &layer->time;
    *cells++ = network_cell(profile, layer->network);
    *cells++ = tld_number_cell(layer->index);
    *cells++ = tld_text_cell(layer->name);
    *cells++ = tld_text_cell(layer->backend);
    *cells++ = tld_number_cell(time->count);
    *cells++ = tld_number_cell(time->total);
    *cells++ = tld_real_cell(layer->share);
    *cells++ = statistic(time, time->min);
    *cells++ = statistic(time, time->median);
    *cells++ = statistic(time, time->mean);
    *cells++ = statistic(time, time->p95);
    *cells++ = statistic(time, time->max);
    *cells++ = statistic(time, time->stddev);
    *cells++ = layer->parent == TLD_NONE ? TLD_NO_CELL
                                         : tld_number_cell(profile->layers.at[layer->parent].index);
    *cells++ = tld_optional_cell(
        !rows->brief || profile->networks.at[layer->network].region_count > 0, layer->self_time);
    *cells = statistic(&layer->kernel_time, layer->kernel_time.total);
}

static const tld_column counter_columns[] = {
    {"name", TLD_COLUMN_TEXT},    {"units", TLD_COLUMN_TEXT}, {"samples", TLD_COLUMN_NUMBER},
    {"total", TLD_COLUMN_NUMBER}, {"min", TLD_COLUMN_NUMBER}, {"max", TLD_COLUMN_NUMBER},
};

static void counter_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_series *series = &profile_of(source)->series.at[id_of(source, row)];
    *cells++ = tld_text_cell(series->name);
    *cells++ = tld_text_cell(series->units);
    *cells++ = tld_number_cell(series->point_count);
    *cells++ = tld_optional_cell(series->is_delta, series->total);
    *cells++ = tld_number_cell(series->min);
    *cells = tld_number_cell(series->max);
}

#define TOTAL_COLUMNS(name)                                                                        \
    {                                                                                              \
        {name, TLD_COLUMN_TEXT}, {"count", TLD_COLUMN_NUMBER}, {"total_ns", TLD_COLUMN_DURATION},  \
        {                                                                                          \
            "share", TLD_COLUMN_PERCENT                                                            \
        }                                                                                          \
    }

static const tld_column backend_columns[] = TOTAL_COLUMNS("backend");
static const tld_column kernel_columns[] = TOTAL_COLUMNS("kernel");

static void fill_total(const tld_total *total, tld_cell *cells)
{
    *cells++ = tld_text_cell(total->name);
    *cells++ = tld_number_cell(total->count);
    *cells++ = tld_number_cell(total->total);
    *cells = tld_real_cell(total->share);
}

static void backend_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    fill_total(tld_profile_backend(profile_of(source), id_of(source, row)), cells);
}

static void kernel_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    fill_total(tld_profile_kernel(profile_of(source), id_of(source, row)), cells);
}

static const tld_column inference_columns[] = {
    {"network", TLD_COLUMN_NUMBER},       {"inference", TLD_COLUMN_NUMBER},
    {"thread_id", TLD_COLUMN_NUMBER},     {"start_ns", TLD_COLUMN_TIMESTAMP},
    {"duration_ns", TLD_COLUMN_DURATION}, {"overhead_ns", TLD_COLUMN_DURATION},
};

static void inference_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_profile *profile = profile_of(source);
    const tld_inference *inference = &profile->inferences.at[id_of(source, row)];
    *cells++ = network_cell(profile, inference->span.network);
    *cells++ = tld_number_cell(inference->number);
    *cells++ = thread_cell(profile, inference->span.thread);
    *cells++ = tld_number_cell(inference->span.start);
    *cells++ = tld_number_cell(inference->span.duration);
    *cells = tld_number_cell(inference->overhead);
}

static const tld_column span_columns[] = {
    {"network", TLD_COLUMN_NUMBER},
    {"inference", TLD_COLUMN_NUMBER},
    {"index", TLD_COLUMN_NUMBER},
    {"layer", TLD_COLUMN_TEXT},
    {"backend", TLD_COLUMN_TEXT},
    {"thread_id", TLD_COLUMN_NUMBER},
    {"start_ns", TLD_COLUMN_TIMESTAMP},
    {"duration_ns", TLD_COLUMN_DURATION},
    {"guid", TLD_COLUMN_GUID, TLD_COLUMN_DETAIL},
};

static void span_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const tld_profile *profile = profile_of(source);
    const tld_span *span = &profile->spans.at[id_of(source, row)];
    const tld_layer *layer = tld_profile_layer(profile, span->layer);
    const tld_inference *inference = tld_profile_inference(profile, span->inference);
    *cells++ = network_cell(profile, span->network);
    *cells++ = inference ? tld_number_cell(inference->number) : TLD_NO_CELL;
    *cells++ = layer ? tld_number_cell(layer->index) : TLD_NO_CELL;
    *cells++ = tld_text_cell(layer ? layer->name : NULL);
    *cells++ = tld_text_cell(layer ? layer->backend : NULL);
    *cells++ = thread_cell(profile, span->thread);
    *cells++ = tld_number_cell(span->start);
    *cells++ = tld_number_cell(span->duration);
    *cells = tld_optional_cell(span->guid != TLD_NO_GUID, span->guid);
}

const struct table report_tables[REPORT_TABLE_COUNT] = {
    {TLD_SCHEMA("summary", "Summary", summary_columns)},
    {TLD_SCHEMA("layers", "Layers", layer_columns), .main = true},
    {TLD_SCHEMA("counter-totals", "Counters", counter_columns)},
    {TLD_SCHEMA("backends", "Backends", backend_columns), .on_request = true},
    {TLD_SCHEMA("kernels", "Kernels", kernel_columns), .on_request = true},
    {TLD_SCHEMA("inferences", "Inferences", inference_columns), .on_request = true},
    {TLD_SCHEMA("spans", "Spans", span_columns), .on_request = true},
};

static bool has_row(const tld_profile *profile, enum report_table table, size_t id)
{
    if (table == REPORT_SUMMARY)
        return profile->networks.at[id].number > 0;
    if (table == REPORT_INFERENCES)
        return tld_inference_counts(&profile->inferences.at[id]);
    return table != REPORT_SPANS || tld_span_counts(profile, &profile->spans.at[id]);
}

static int compare_totals(const void *left, const void *right, void *totals)
{
    const tld_id a = *(const tld_id *)left;
    const tld_id b = *(const tld_id *)right;
    const tld_total *items = totals;
    if (items[a].total != items[b].total)
        return items[a].total > items[b].total ? -1 : 1;
    return a < b ? -1 : 1;
}

void report_rows_init(struct report_rows *rows, enum report_table table, const tld_profile *profile)
{
    const struct {
        tld_row_fn *fetch;
        size_t items;
        tld_total *totals; /* to rank them by */
    } sources[REPORT_TABLE_COUNT] = {
        [REPORT_SUMMARY] = {summary_row, profile->networks.count},
        [REPORT_LAYERS] = {layer_row, profile->layers.count},
        [REPORT_COUNTER_TOTALS] = {counter_row, profile->series.count},
        [REPORT_BACKENDS] = {backend_row, profile->backends.items.count,
                             profile->backends.items.at},
        [REPORT_KERNELS] = {kernel_row, profile->kernels.items.count, profile->kernels.items.at},
        [REPORT_INFERENCES] = {inference_row, profile->inferences.count},
        [REPORT_SPANS] = {span_row, profile->spans.count},
    };
    const size_t items = sources[table].items;
    *rows = (struct report_rows){.profile = profile, .rows = {0, sources[table].fetch, rows}};
    if (table == REPORT_LAYERS) {
        rows->ids = must_have(tld_rank_layers(profile));
        rows->rows.count = items;
        return;
    }
    rows->ids = must_have(calloc(items + 1, sizeof *rows->ids));
    for (tld_id id = 0; id < items; id++)
        if (has_row(profile, table, id))
            rows->ids[rows->rows.count++] = id;
    if (sources[table].totals)
        qsort_r(rows->ids, items, sizeof *rows->ids, compare_totals, sources[table].totals);
}

void report_rows_free(struct report_rows *rows)
{
    free(rows->ids);
}
