/*
 * A network's times form a table, with a column for each layer and a row for each inference (within
 * a run) or for each run (between runs). A missing time is NaN.
 */
#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>

#include "compare/match.h"

static tld_status new_timings(struct timings *timings, const tld_profile *profile)
{
    timings->layers = calloc(profile->layers.count + 1, sizeof(struct timing));
    timings->networks = calloc(profile->networks.count + 1, sizeof(struct timing));
    return timings->layers && timings->networks ? TLD_OK : TLD_E_MEMORY;
}

static void free_timings(struct timings *timings, const tld_profile *profile)
{
    for (size_t i = 0; timings->layers && i < profile->layers.count; i++)
        free(timings->layers[i].times.at);
    for (size_t i = 0; timings->networks && i < profile->networks.count; i++)
        free(timings->networks[i].times.at);
    free(timings->layers);
    free(timings->networks);
}

static tld_status add_time(struct timing *timing, double time)
{
    return TLD_APPEND(timing->times, time) ? TLD_OK : TLD_E_MEMORY;
}

/* An only sample is never skipped: its ratio is worth showing, though it cannot be tested. */
static bool is_warm_up(uint64_t number, uint64_t count, uint64_t skip)
{
    return number <= skip && count > 1;
}

static bool inference_counts(const tld_profile *profile, const tld_inference *inference,
                             uint64_t skip)
{
    return inference->finished &&
           !is_warm_up(inference->number,
                       profile->networks.at[inference->span.network].inference_count, skip);
}

/* Adds the latencies, and an empty column for each layer that ran in at least a quarter of them. */
static tld_status add_columns(const struct timings *timings, const tld_profile *profile, tld_id id,
                              uint64_t skip)
{
    const tld_network *network = &profile->networks.at[id];
    for (size_t row = 0; row < network->inference_count; row++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[row]];
        TLD_TRY(add_time(&timings->networks[id],
                         !inference->asynchronous && inference_counts(profile, inference, skip)
                             ? (double)inference->span.duration
                             : NAN));
    }
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        const bool has_rows = !layer->is_region && layer->time.count > 0 &&
                              layer->time.count * 4 >= network->latency.count;
        for (size_t row = 0; has_rows && row < network->inference_count; row++)
            TLD_TRY(add_time(&timings->layers[network->layers[i]], NAN));
    }
    return TLD_OK;
}

/* A layer's time in an inference is that of all its workloads. */
static void add_to_row(const struct timings *timings, const tld_profile *profile,
                       const tld_span *span, uint64_t time)
{
    const time_list *times = &timings->layers[span->layer].times;
    const tld_inference *inference = tld_profile_inference(profile, span->inference);
    if (!inference || !times->at)
        return;
    double *cell = &times->at[inference->number - 1];
    *cell = (isnan(*cell) ? 0 : *cell) + (double)time;
}

static tld_status gather(const struct timings *timings, const tld_profile *profile, uint64_t skip)
{
    for (tld_id id = 0; id < profile->networks.count; id++)
        TLD_TRY(add_columns(timings, profile, id, skip));
    const tld_kernel_run *run = profile->kernel_runs.at;
    const tld_kernel_run *runs_end = run ? run + profile->kernel_runs.count : NULL;
    for (tld_id id = 0; id < profile->spans.count; id++) {
        const tld_span *span = &profile->spans.at[id];
        uint64_t kernel_time = 0;
        for (; run != runs_end && run->span == id; run++)
            kernel_time += run->duration;
        const tld_inference *inference = tld_profile_inference(profile, span->inference);
        if (span->layer == TLD_NONE || (inference && !inference_counts(profile, inference, skip)))
            continue;
        struct timing *timing = &timings->layers[span->layer];
        const tld_layer *layer = &profile->layers.at[span->layer];
        const bool warming_up =
            !inference && is_warm_up(timing->times.count + 1, layer->time.count, skip);
        if (layer->is_region)
            TLD_TRY(add_time(timing, warming_up ? NAN : (double)span->duration));
        else
            add_to_row(timings, profile, span,
                       tld_goes_by_kernels(&profile->networks.at[span->network], layer)
                           ? kernel_time
                           : span->duration);
    }
    return TLD_OK;
}

/* One network's table. */
struct table {
    const tld_profile *profile;
    const tld_network *network;
    struct timing *layers; /* of the whole profile, by id */
    struct timing *latency;
    time_list scratch;
};

/* Sorts a copy, since the rows must stay in order. */
static tld_status find_median(struct table *table, struct timing *timing)
{
    time_list *copy = &table->scratch;
    if (!TLD_RESERVE(*copy, timing->times.count))
        return TLD_E_MEMORY;
    for (copy->count = 0; copy->count < timing->times.count; copy->count++)
        copy->at[copy->count] = timing->times.at[copy->count];
    times_sort(copy);
    timing->median = times_median(copy);
    return TLD_OK;
}

static tld_status find_weights(struct table *table)
{
    const tld_network *network = table->network;
    const tld_layer *layers = table->profile->layers.at;
    double work = 0;
    TLD_TRY(find_median(table, table->latency));
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        TLD_TRY(find_median(table, &table->layers[id]));
        work += layers[id].is_region ? 0 : fmax(table->layers[id].median, 0);
    }
    const double whole = network->by_kernel_time ? work : fmax(table->latency->median, work);
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &layers[network->layers[i]];
        struct timing *timing = &table->layers[network->layers[i]];
        if (timing->median > 0)
            timing->weight = layer->is_region ? layer->share / 100 : timing->median / whole;
    }
    return TLD_OK;
}

/* Divides a row by the machine's slowdown: the median of each time over its layer's median. */
static tld_status normalize_row(struct table *table, const tld_id *columns, size_t count,
                                size_t row)
{
    time_list *ratios = &table->scratch;
    ratios->count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct timing *timing = &table->layers[columns[i]];
        if (timing->weight > MEASURABLE &&
            !TLD_APPEND(*ratios, timing->times.at[row] / timing->median))
            return TLD_E_MEMORY;
    }
    times_sort(ratios);
    const double slowdown = times_median(ratios);
    for (size_t i = 0; ratios->count >= FEWEST_VOTERS && slowdown > 0 && i < count; i++)
        table->layers[columns[i]].times.at[row] /= slowdown;
    return TLD_OK;
}

/* Within a run, a region has a time for each span instead of each row, so it is no column. */
static tld_status summarize_table(struct table *table, bool between_runs)
{
    const tld_network *network = table->network;
    tld_id *columns = calloc(network->layer_count + 1, sizeof *columns);
    size_t count = 0;
    for (size_t i = 0; columns && i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        if (table->layers[id].times.count > 0 &&
            (between_runs || !table->profile->layers.at[id].is_region))
            columns[count++] = id;
    }
    tld_status status = columns ? find_weights(table) : TLD_E_MEMORY;
    for (size_t row = 0; status == TLD_OK && row < table->latency->times.count; row++)
        status = normalize_row(table, columns, count, row);
    free(columns);
    return status;
}

/* Finds the medians and weights, then normalizes and sorts the times. */
static tld_status summarize(const struct timings *timings, const tld_profile *profile,
                            bool between_runs)
{
    for (size_t id = 0; id < profile->networks.count; id++) {
        struct table table = {profile, &profile->networks.at[id], timings->layers,
                              &timings->networks[id]};
        const tld_status status = summarize_table(&table, between_runs);
        free(table.scratch.at);
        TLD_TRY(status);
        times_sort(&table.latency->times);
    }
    for (size_t id = 0; id < profile->layers.count; id++)
        times_sort(&timings->layers[id].times);
    return TLD_OK;
}

static tld_status add_medians(struct timing *rows, size_t count, const tld_id *partners,
                              const struct timing *run)
{
    for (size_t id = 0; id < count; id++)
        TLD_TRY(add_time(&rows[id],
                         partners[id] == TLD_NONE ? NAN : times_median(&run[partners[id]].times)));
    return TLD_OK;
}

static tld_status note_change(void *user, const struct change *change)
{
    ((struct runs *)user)->uneven |= !change->of_regions;
    return TLD_OK;
}

/* Fills `timings` from one run, and adds its medians as a row of `runs->between`. */
static tld_status add_row(struct runs *runs, const tld_profile *profile, struct timings *timings,
                          uint64_t skip)
{
    TLD_TRY(new_timings(timings, profile));
    TLD_TRY(gather(timings, profile, skip));
    TLD_TRY(summarize(timings, profile, false));
    struct match match;
    tld_status status = match_profiles(&match, runs->first, profile);
    if (status == TLD_OK)
        status = list_changes(&match, note_change, runs);
    if (status == TLD_OK)
        status = add_medians(runs->between.layers, runs->first->layers.count,
                             match.layers[SIDE_BASE], timings->layers);
    if (status == TLD_OK)
        status = add_medians(runs->between.networks, runs->first->networks.count,
                             match.networks[SIDE_BASE], timings->networks);
    match_free(&match);
    return status;
}

tld_status runs_add(struct runs *runs, tld_profile *profile, uint64_t skip)
{
    if (runs->count++ == 0) {
        runs->first = profile;
        TLD_TRY(new_timings(&runs->between, profile));
        return add_row(runs, profile, &runs->within, skip);
    }
    struct timings timings = {0};
    const tld_status status = add_row(runs, profile, &timings, skip);
    free_timings(&timings, profile);
    tld_profile_free(profile);
    return status;
}

tld_status runs_settle(struct runs *runs)
{
    return summarize(&runs->between, runs->first, true);
}

void runs_free(struct runs *runs)
{
    free_timings(&runs->within, runs->first);
    free_timings(&runs->between, runs->first);
    tld_profile_free(runs->first);
}
