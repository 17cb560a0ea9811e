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

/* A lone sample is kept, since its ratio is worth showing even where it cannot be judged. */
static bool is_warm_up(uint64_t number, uint64_t count, uint64_t skip)
{
    return number <= skip && count > 1;
}

static bool inference_counts(const tld_profile *profile, const tld_inference *inference,
                             uint64_t skip)
{
    return !is_warm_up(inference->number,
                       profile->networks.at[inference->span.network].inference_count, skip);
}

/* Gives a network, and each layer that ran in most of it, a row for each inference. */
static tld_status lay_out_rows(const struct timings *timings, const tld_profile *profile, tld_id id,
                               uint64_t skip)
{
    const tld_network *network = &profile->networks.at[id];
    for (size_t row = 0; row < network->inference_count; row++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[row]];
        TLD_TRY(add_time(&timings->networks[id],
                         inference->finished && inference_counts(profile, inference, skip)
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
        TLD_TRY(lay_out_rows(timings, profile, id, skip));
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

/* What is being settled: one network's timings, whose rows are inferences or runs. */
struct settling {
    const struct timings *timings;
    const tld_profile *profile;
    const tld_network *network;
    bool regions_have_rows;
    time_list scratch;
};

static struct timing *timing_of(const struct settling *settling, size_t i)
{
    return &settling->timings->layers[settling->network->layers[i]];
}

static const tld_layer *layer_of(const struct settling *settling, size_t i)
{
    return &settling->profile->layers.at[settling->network->layers[i]];
}

static tld_status find_median(struct settling *settling, struct timing *timing)
{
    time_list *copy = &settling->scratch;
    if (!TLD_RESERVE(*copy, timing->times.count))
        return TLD_E_MEMORY;
    for (copy->count = 0; copy->count < timing->times.count; copy->count++)
        copy->at[copy->count] = timing->times.at[copy->count];
    times_sort(copy);
    timing->median = times_median(copy);
    return TLD_OK;
}

static tld_status weigh(struct settling *settling, struct timing *latency)
{
    const tld_network *network = settling->network;
    double work = 0;
    TLD_TRY(find_median(settling, latency));
    for (size_t i = 0; i < network->layer_count; i++) {
        TLD_TRY(find_median(settling, timing_of(settling, i)));
        work += layer_of(settling, i)->is_region ? 0 : fmax(timing_of(settling, i)->median, 0);
    }
    const double whole = network->by_kernel_time ? work : fmax(latency->median, work);
    for (size_t i = 0; i < network->layer_count; i++) {
        struct timing *timing = timing_of(settling, i);
        const double weight = layer_of(settling, i)->is_region ? layer_of(settling, i)->share / 100
                                                               : timing->median / whole;
        timing->weight = timing->median > 0 ? weight : 0;
    }
    return TLD_OK;
}

static bool is_in_row(const struct settling *settling, size_t i, size_t row)
{
    return row < timing_of(settling, i)->times.count &&
           (settling->regions_have_rows || !layer_of(settling, i)->is_region);
}

/* The machine's speed changes from row to row, and the median over the layers measures it. */
static tld_status steady_row(struct settling *settling, const size_t *present, size_t count,
                             size_t row)
{
    time_list *speeds = &settling->scratch;
    speeds->count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct timing *timing = timing_of(settling, present[i]);
        if (timing->weight > MEASURABLE &&
            !TLD_APPEND(*speeds, timing->times.at[row] / timing->median))
            return TLD_E_MEMORY;
    }
    times_sort(speeds);
    const double speed = times_median(speeds);
    for (size_t i = 0; speeds->count >= FEWEST_VOTERS && speed > 0 && i < count; i++)
        timing_of(settling, present[i])->times.at[row] /= speed;
    return TLD_OK;
}

static tld_status settle_network(struct settling *settling, struct timing *latency)
{
    TLD_TRY(weigh(settling, latency));
    const size_t layers = settling->network->layer_count;
    size_t *present = calloc(layers + 1, sizeof *present);
    size_t count = 0;
    for (size_t i = 0; present && i < layers; i++)
        if (is_in_row(settling, i, 0))
            present[count++] = i;
    tld_status status = present ? TLD_OK : TLD_E_MEMORY;
    for (size_t row = 0; status == TLD_OK && row < latency->times.count; row++)
        status = steady_row(settling, present, count, row);
    free(present);

    times_sort(&latency->times);
    for (size_t i = 0; i < layers; i++)
        times_sort(&timing_of(settling, i)->times);
    return status;
}

static tld_status settle(const struct timings *timings, const tld_profile *profile,
                         bool regions_have_rows)
{
    struct settling settling = {timings, profile, NULL, regions_have_rows};
    tld_status status = TLD_OK;
    for (size_t id = 0; status == TLD_OK && id < profile->networks.count; id++) {
        settling.network = &profile->networks.at[id];
        status = settle_network(&settling, &timings->networks[id]);
    }
    free(settling.scratch.at);
    return status;
}

static tld_status time_run(struct timings *timings, const tld_profile *profile, uint64_t skip)
{
    TLD_TRY(new_timings(timings, profile));
    TLD_TRY(gather(timings, profile, skip));
    return settle(timings, profile, false);
}

static tld_status add_medians(struct timing *rows, size_t count, const tld_id *twins,
                              const struct timing *run)
{
    for (size_t id = 0; id < count; id++)
        TLD_TRY(
            add_time(&rows[id], twins[id] == TLD_NONE ? NAN : times_median(&run[twins[id]].times)));
    return TLD_OK;
}

static tld_status note_change(void *user, const struct change *change)
{
    ((struct runs *)user)->uneven |= !change->of_regions;
    return TLD_OK;
}

static tld_status add_row(struct runs *runs, const tld_profile *profile,
                          const struct timings *timings)
{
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
        TLD_TRY(time_run(&runs->within, profile, skip));
        return add_row(runs, profile, &runs->within);
    }
    struct timings timings = {0};
    tld_status status = time_run(&timings, profile, skip);
    if (status == TLD_OK)
        status = add_row(runs, profile, &timings);
    free_timings(&timings, profile);
    tld_profile_free(profile);
    return status;
}

tld_status runs_settle(struct runs *runs)
{
    return settle(&runs->between, runs->first, true);
}

void runs_free(struct runs *runs)
{
    free_timings(&runs->within, runs->first);
    free_timings(&runs->between, runs->first);
    tld_profile_free(runs->first);
}
