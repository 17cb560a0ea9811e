/* Works out a profile's statistics from the durations of its spans. */
#include <stdlib.h>

#include "profile/finish.h"
#include "profile/operators.h"
#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"

/* Copies the durations that count into `values`, and returns how many they are. */
static size_t gather(const tld_profile *profile, const tld_duration_list *list, uint64_t *values)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (tld_spans_count_in(profile, list->at[i].inference))
            values[count++] = tld_time_of(profile, list->at[i]);
    return count;
}

static tld_stats summarise(const tld_profile *profile, const tld_duration_list *list,
                           uint64_t *values, uint64_t *p99)
{
    const size_t count = gather(profile, list, values);
    const tld_stats stats = tld_summarise(values, count);
    *p99 = tld_p99_of_summarised(values, count);
    return stats;
}

static void measure_layers(tld_profile *profile, uint64_t *values)
{
    for (size_t id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        layer->time = summarise(profile, &profile->durations.at[id], values, &layer->p99);
        layer->kernel_time =
            summarise(profile, &profile->kernel_durations.at[id], values, &layer->kernel_p99);
        profile->networks.at[layer->network].by_kernel_time |=
            layer->kernel_time.total > 0 && tld_is_gpu(layer->backend);
    }
}

static void measure_unattributed(tld_profile *profile, uint64_t *values)
{
    for (size_t id = 0; id < profile->networks.count; id++) {
        uint64_t *total = &profile->networks.at[id].unattributed;
        for (size_t i = gather(profile, &profile->unattributed.at[id], values); i-- > 0;)
            *total = tld_add_capped(*total, values[i]);
    }
}

/* A layer's total or, if it has no spans, `under`: the time of the regions under it. */
static uint64_t extent_of(const tld_layer *layer, uint64_t under)
{
    return layer->time.count > 0 ? layer->time.total : under;
}

/* Children come after their parents, so going backwards each `under` is complete when read. */
static void measure_self_times(tld_profile *profile, uint64_t *under)
{
    for (size_t id = profile->layers.count; id-- > 0;) {
        tld_layer *layer = &profile->layers.at[id];
        layer->self_time = tld_subtract_capped(layer->time.total, under[id]);
        if (layer->parent != TLD_NONE)
            under[layer->parent] =
                tld_add_capped(under[layer->parent], extent_of(layer, under[id]));
    }
}

static void measure_kernels(tld_profile *profile)
{
    for (size_t i = 0; i < profile->kernel_runs.count; i++) {
        const tld_kernel_run *run = &profile->kernel_runs.at[i];
        if (!tld_span_counts(profile, &profile->spans.at[run->span]))
            continue;
        tld_total *kernel = &profile->kernels.items.at[run->kernel];
        kernel->count++;
        kernel->total = tld_add_capped(kernel->total, run->duration);
    }
}

static void measure_inferences(const tld_profile *profile, tld_network *network,
                               uint64_t *durations)
{
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        tld_count_outcome(network, inference);
        if (tld_inference_counts(inference))
            durations[count++] = inference->span.duration;
    }
    network->latency = tld_summarise(durations, count);
    network->p99 = tld_p99_of_summarised(durations, count);
}

static void sum_up_overhead(const tld_profile *profile, tld_network *network, uint64_t *overheads)
{
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        if (tld_inference_counts(inference)) {
            overheads[count++] = inference->overhead;
            network->overhead = tld_add_capped(network->overhead, inference->overhead);
        }
    }
    network->median_overhead = tld_percentile(overheads, count, 50);
}

static void share_medians(tld_profile *profile, const tld_network *network)
{
    uint64_t whole =
        network->by_kernel_time ? 0 : network->unattributed / TLD_MAX(network->latency.count, 1);
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        if (!layer->is_region)
            whole = tld_add_capped(whole, tld_typical_weight(profile, layer));
    }
    for (size_t i = 0; i < network->layer_count; i++) {
        tld_layer *layer = &profile->layers.at[network->layers[i]];
        if (!layer->is_region)
            layer->median_share = tld_percentage(tld_typical_weight(profile, layer), whole);
    }
}

/* Shares are of the network's workload time or, if it has none, of its top-level regions. */
static void share_out(tld_profile *profile, const tld_network *network, const uint64_t *under)
{
    uint64_t workloads = network->by_kernel_time ? 0 : network->unattributed;
    uint64_t regions = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        if (!layer->is_region)
            workloads = tld_add_capped(workloads, tld_layer_weight(profile, layer));
        if (layer->parent == TLD_NONE)
            regions = tld_add_capped(regions, extent_of(layer, under[network->layers[i]]));
    }
    for (size_t i = 0; i < network->layer_count; i++) {
        tld_layer *layer = &profile->layers.at[network->layers[i]];
        layer->share =
            tld_percentage(tld_layer_weight(profile, layer), workloads ? workloads : regions);
    }
}

static void share_totals(tld_totals *totals)
{
    uint64_t whole = 0;
    for (size_t i = 0; i < totals->items.count; i++)
        whole = tld_add_capped(whole, totals->items.at[i].total);
    for (size_t i = 0; i < totals->items.count; i++)
        totals->items.at[i].share = tld_percentage(totals->items.at[i].total, whole);
}

static tld_status measure_backends(tld_profile *profile)
{
    for (size_t i = 0; i < profile->layers.count; i++) {
        const tld_layer *layer = &profile->layers.at[i];
        tld_id id;
        if (!layer->backend)
            continue;
        TLD_TRY(tld_find_total(profile, &profile->backends, layer->backend, &id));
        tld_total *backend = &profile->backends.items.at[id];
        backend->count += layer->time.count;
        backend->total = tld_add_capped(backend->total, tld_layer_weight(profile, layer));
        if (tld_is_inserted(layer))
            backend->inserted = tld_add_capped(backend->inserted, tld_layer_weight(profile, layer));
    }
    return TLD_OK;
}

static void measure_series(tld_series *series, const tld_point_list *points)
{
    series->points = points->at;
    series->point_count = points->count;
    series->is_timed = points->count == 1;
    series->min = points->count ? UINT64_MAX : 0;
    for (size_t i = 0; i < points->count; i++) {
        const tld_point *point = &points->at[i];
        series->is_timed |= point->timestamp != points->at[0].timestamp;
        series->total = series->is_delta ? tld_add_capped(series->total, point->value) : 0;
        series->min = TLD_MIN(series->min, point->value);
        series->max = TLD_MAX(series->max, point->value);
    }
}

static void measure_samples(tld_profile *profile, uint64_t *values)
{
    measure_layers(profile, values);
    measure_unattributed(profile, values);
    measure_kernels(profile);
    for (size_t i = 0; i < profile->networks.count; i++) {
        measure_inferences(profile, &profile->networks.at[i], values);
        sum_up_overhead(profile, &profile->networks.at[i], values);
    }
    for (size_t i = 0; i < profile->series.count; i++)
        measure_series(&profile->series.at[i], &profile->points.at[i]);
}

static tld_status measure_times(tld_profile *profile, uint64_t *values, uint64_t *under)
{
    if (profile->traits.is_summary)
        TLD_TRY(tld_apply_summaries(profile));
    else
        measure_samples(profile, values);
    measure_self_times(profile, under);
    for (size_t i = 0; i < profile->networks.count; i++) {
        share_out(profile, &profile->networks.at[i], under);
        share_medians(profile, &profile->networks.at[i]);
        /* A benchmark that timed no kernel cannot tell the work from the overhead. */
        if (profile->traits.orders_kernels && profile->networks.at[i].layer_count == 0)
            profile->networks.at[i].overhead = profile->networks.at[i].median_overhead =
                TLD_NOT_GIVEN;
    }
    return measure_backends(profile);
}

static size_t longest_of(const tld_duration_lists *lists)
{
    size_t longest = 0;
    for (size_t i = 0; i < lists->count; i++)
        longest = TLD_MAX(longest, lists->at[i].count);
    return longest;
}

tld_status tld_measure(tld_profile *profile)
{
    const size_t spans =
        TLD_MAX(longest_of(&profile->durations), longest_of(&profile->unattributed));
    uint64_t *values = calloc(TLD_MAX(spans, profile->inferences.count) + 1, sizeof *values);
    uint64_t *under = calloc(profile->layers.count + 1, sizeof *under);
    const tld_status status =
        values && under ? measure_times(profile, values, under) : TLD_E_MEMORY;
    free(values);
    free(under);
    TLD_TRY(status);

    share_totals(&profile->backends);
    share_totals(&profile->kernels);
    return TLD_OK;
}
