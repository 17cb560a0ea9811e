/* Works out a profile's statistics from its spans. */
#include <stdlib.h>
#include <string.h>

#include "profile/finish.h"
#include "profile/stats.h"

bool tld_is_gpu(const char *backend)
{
    return backend && strncmp(backend, "Gpu", 3) == 0;
}

static uint64_t overlap(const tld_span *a, const tld_span *b)
{
    return tld_subtract_capped(TLD_MIN(a->start + a->duration, b->start + b->duration),
                               TLD_MAX(a->start, b->start));
}

/* With the asynchronous API work runs on after its inference, so only the overlap counts. */
static void account_for_spans(tld_profile *profile)
{
    for (size_t i = 0; i < profile->inferences.count; i++)
        profile->inferences.at[i].overhead = profile->inferences.at[i].span.duration;
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        tld_layer *layer = span->layer == TLD_NONE ? NULL : &profile->layers.at[span->layer];
        if (span->inference != TLD_NONE && !(layer && layer->is_region)) {
            tld_inference *inference = &profile->inferences.at[span->inference];
            inference->overhead =
                tld_subtract_capped(inference->overhead, overlap(span, &inference->span));
        }
        if (!tld_span_counts(profile, span))
            continue;
        tld_network *network = &profile->networks.at[span->network];
        if (layer)
            layer->time.count++;
        else
            network->unattributed = tld_add_capped(network->unattributed, span->duration);
    }
}

/* Durations grouped by layer, each group as long as that layer's count of spans. */
struct groups {
    uint64_t *values;
    size_t *starts;
    size_t *ends;
};

static void empty_groups(const tld_profile *profile, const struct groups *groups)
{
    size_t start = 0;
    for (size_t id = 0; id < profile->layers.count; id++) {
        groups->starts[id] = groups->ends[id] = start;
        start += (size_t)profile->layers.at[id].time.count;
    }
}

static void add_to_group(const tld_profile *profile, const struct groups *groups,
                         const tld_span *span, uint64_t value)
{
    if (span->layer != TLD_NONE && tld_span_counts(profile, span))
        groups->values[groups->ends[span->layer]++] = value;
}

static tld_stats summarise_group(const struct groups *groups, size_t id)
{
    return tld_summarise(groups->values + groups->starts[id],
                         groups->ends[id] - groups->starts[id]);
}

static void measure_layers(tld_profile *profile, const struct groups *groups)
{
    empty_groups(profile, groups);
    for (size_t i = 0; i < profile->spans.count; i++)
        add_to_group(profile, groups, &profile->spans.at[i], profile->spans.at[i].duration);
    for (size_t id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        layer->time = summarise_group(groups, id);
        layer->self_time = layer->time.total;
        if (layer->parent != TLD_NONE) {
            uint64_t *self_time = &profile->layers.at[layer->parent].self_time;
            *self_time = tld_subtract_capped(*self_time, layer->time.total);
        }
    }
}

static void measure_kernels(tld_profile *profile, const struct groups *groups)
{
    empty_groups(profile, groups);
    uint64_t in_span = 0;
    for (size_t i = 0; i < profile->kernel_runs.count; i++) {
        const tld_kernel_run *run = &profile->kernel_runs.at[i];
        const tld_span *span = &profile->spans.at[run->span];
        if (!tld_span_counts(profile, span))
            continue;
        tld_total *kernel = &profile->kernels.items.at[run->kernel];
        kernel->count++;
        kernel->total = tld_add_capped(kernel->total, run->duration);
        in_span = tld_add_capped(in_span, run->duration);
        if (i + 1 == profile->kernel_runs.count || run[1].span != run->span) {
            add_to_group(profile, groups, span, in_span);
            in_span = 0;
        }
    }
    for (size_t id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        layer->kernel_time = summarise_group(groups, id);
        profile->networks.at[layer->network].by_kernel_time |=
            layer->kernel_time.total > 0 && tld_is_gpu(layer->backend);
    }
}

static void measure_inferences(const tld_profile *profile, tld_network *network,
                               uint64_t *durations)
{
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        network->unfinished += !inference->finished;
        if (inference->finished && !inference->skipped) {
            durations[count++] = inference->span.duration;
            network->overhead = tld_add_capped(network->overhead, inference->overhead);
        }
    }
    network->latency = tld_summarise(durations, count);
}

/* The whole is the network's workloads or, where it has none, its regions counted once. */
static void share_out(tld_profile *profile, const tld_network *network)
{
    uint64_t workloads = network->by_kernel_time ? 0 : network->unattributed;
    uint64_t regions = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[network->layers[i]];
        if (!layer->is_region)
            workloads = tld_add_capped(workloads, tld_layer_weight(profile, layer));
        else if (layer->parent == TLD_NONE || profile->layers.at[layer->parent].time.count == 0)
            regions = tld_add_capped(regions, layer->time.total);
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

static void measure_times(tld_profile *profile, const struct groups *groups)
{
    account_for_spans(profile);
    measure_layers(profile, groups);
    measure_kernels(profile, groups);
    for (size_t i = 0; i < profile->networks.count; i++) {
        measure_inferences(profile, &profile->networks.at[i], groups->values);
        share_out(profile, &profile->networks.at[i]);
    }
}

tld_status tld_measure(tld_profile *profile)
{
    const struct groups groups = {
        calloc(TLD_MAX(profile->spans.count, profile->inferences.count) + 1, sizeof *groups.values),
        calloc(profile->layers.count + 1, sizeof *groups.starts),
        calloc(profile->layers.count + 1, sizeof *groups.ends),
    };
    const bool allocated = groups.values && groups.starts && groups.ends;
    if (allocated)
        measure_times(profile, &groups);
    free(groups.values);
    free(groups.starts);
    free(groups.ends);
    TLD_TRY(allocated ? measure_backends(profile) : TLD_E_MEMORY);

    share_totals(&profile->backends);
    share_totals(&profile->kernels);
    for (size_t i = 0; i < profile->series.count; i++)
        measure_series(&profile->series.at[i], &profile->points.at[i]);
    return TLD_OK;
}
