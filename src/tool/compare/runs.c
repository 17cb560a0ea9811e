/*
 * A network's times form a table, with a column for each layer and a row for each inference. A
 * missing time is NaN. A region has a time for each of its spans instead.
 */
#include "compare/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/operators.h"
#include "profile/stats.h"

#define FLOOR 0.05
#define HIGH 0.9
#define STALL_FACTOR 3    /* a stall takes this many times the usual, */
#define STALL_EFFECT 0.02 /* and adds this fraction of an inference's work */

struct column {
    time_list times;
    bool by_kernels;
};

/* The samples of one run, while it is measured. */
struct samples {
    const tld_profile *profile;
    uint64_t skip;
    struct run_times *run;
    struct column *columns; /* by layer */
    time_list *gaps;        /* by network */
    uint64_t *last_ends;    /* by inference: of its latest workload, or 0 */
    time_list scratch;
};

static tld_status add_time(time_list *times, double time)
{
    return TLD_APPEND(*times, time) ? TLD_OK : TLD_E_MEMORY;
}

/* An only sample is never skipped: its ratio is worth showing, though it cannot be tested. */
static bool is_warm_up(uint64_t number, uint64_t count, uint64_t skip)
{
    return number <= skip && count > 1;
}

static bool inference_counts(const struct samples *samples, const tld_inference *inference)
{
    const tld_network *network = &samples->profile->networks.at[inference->span.network];
    return inference->finished &&
           !is_warm_up(inference->number, network->inference_count, samples->skip);
}

static tld_status add_latencies(const struct samples *samples, tld_id id)
{
    const tld_network *network = &samples->profile->networks.at[id];
    time_list *latencies = &samples->run->networks[id].latencies;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &samples->profile->inferences.at[network->inferences[i]];
        if (!inference->asynchronous && !inference->untimed && inference_counts(samples, inference))
            TLD_TRY(add_time(latencies, (double)inference->span.duration));
    }
    times_sort(latencies);
    return TLD_OK;
}

/*
 * Adds an empty column for each layer that ran in at least a quarter of the inferences. A copy that
 * follows work on a GPU gets none, since it mostly waits for that work. Any other copy's time is
 * its own.
 */
static tld_status add_columns(const struct samples *samples, const tld_network *network)
{
    bool gpu_is_busy = false;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &samples->profile->layers.at[network->layers[i]];
        struct column *column = &samples->columns[network->layers[i]];
        const bool is_copy = tld_only_hands_over(layer->op_type);
        const bool waits = is_copy && gpu_is_busy;
        column->by_kernels = network->by_kernel_time && tld_is_gpu(layer->backend) && !is_copy;
        gpu_is_busy = !is_copy && (gpu_is_busy || (column->by_kernels && layer->kernel_time.total));
        const bool has_rows = !layer->is_region && !waits && layer->time.count > 0 &&
                              layer->time.count * 4 >= network->latency.count;
        for (size_t row = 0; has_rows && row < network->inference_count; row++)
            TLD_TRY(add_time(&column->times, NAN));
    }
    return TLD_OK;
}

static tld_status add_gap(const struct samples *samples, const tld_span *span)
{
    const uint64_t last_end = samples->last_ends[span->inference];
    samples->last_ends[span->inference] = span->start + span->duration;
    if (last_end == 0 || span->start < last_end)
        return TLD_OK;
    return add_time(&samples->gaps[span->network], (double)(span->start - last_end));
}

/* A layer's time in an inference is that of all its workloads. */
static tld_status add_span(const struct samples *samples, const tld_span *span, uint64_t kernels)
{
    const tld_inference *inference = tld_profile_inference(samples->profile, span->inference);
    if (span->layer == TLD_NONE || (inference && !inference_counts(samples, inference)))
        return TLD_OK;
    const tld_layer *layer = &samples->profile->layers.at[span->layer];
    struct column *column = &samples->columns[span->layer];
    if (layer->is_region) {
        const bool warming_up =
            !inference && is_warm_up(column->times.count + 1, layer->time.count, samples->skip);
        return add_time(&column->times, warming_up ? NAN : (double)span->duration);
    }
    if (!inference)
        return TLD_OK;
    if (column->times.at) {
        double *cell = &column->times.at[inference->number - 1];
        *cell =
            (isnan(*cell) ? 0 : *cell) + (double)(column->by_kernels ? kernels : span->duration);
    }
    return add_gap(samples, span);
}

static tld_status gather(const struct samples *samples)
{
    const tld_profile *profile = samples->profile;
    for (tld_id id = 0; id < profile->networks.count; id++) {
        TLD_TRY(add_latencies(samples, id));
        TLD_TRY(add_columns(samples, &profile->networks.at[id]));
    }
    size_t next_run = 0;
    for (tld_id id = 0; id < profile->spans.count; id++) {
        uint64_t kernels = 0;
        for (;
             next_run < profile->kernel_runs.count && profile->kernel_runs.at[next_run].span == id;
             next_run++)
            kernels = tld_add_capped(kernels, profile->kernel_runs.at[next_run].duration);
        TLD_TRY(add_span(samples, &profile->spans.at[id], kernels));
    }
    return TLD_OK;
}

static double mean_of(const time_list *times)
{
    double sum = 0;
    for (size_t i = 0; i < times->count; i++)
        sum += times->at[i];
    return times->count > 0 ? sum / (double)times->count : NAN;
}

/* Sorts a copy, since the rows must stay in order. */
static tld_status measure_as_it_ran(struct samples *samples, tld_id id)
{
    const time_list *times = &samples->columns[id].times;
    const tld_layer *layer = &samples->profile->layers.at[id];
    const tld_network *network = &samples->profile->networks.at[layer->network];
    time_list *copy = &samples->scratch;
    if (!TLD_RESERVE(*copy, times->count))
        return TLD_E_MEMORY;
    for (copy->count = 0; copy->count < times->count; copy->count++)
        copy->at[copy->count] = times->at[copy->count];
    times_sort(copy);
    samples->run->layers[id] = (struct timing){
        .samples = copy->count,
        .calls = layer->is_region
                     ? (double)layer->time.count / fmax((double)network->latency.count, 1)
                     : 1,
        .floor = times_quantile(copy, FLOOR),
        .median = times_median(copy),
        .mean = mean_of(copy),
    };
    return TLD_OK;
}

static bool has_rows(const struct samples *samples, tld_id id)
{
    return !samples->profile->layers.at[id].is_region && samples->columns[id].times.count > 0;
}

/* Divides a row by the machine's slowdown: the median of each time over its layer's floor. */
static tld_status scale_row(struct samples *samples, const tld_network *network, size_t row,
                            double work)
{
    time_list *ratios = &samples->scratch;
    ratios->count = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        const double floor = samples->run->layers[id].floor;
        if (has_rows(samples, id) && floor > MEASURABLE * work)
            TLD_TRY(add_time(ratios, samples->columns[id].times.at[row] / floor));
    }
    times_sort(ratios);
    const double slowdown = times_median(ratios);
    for (size_t i = 0;
         ratios->count >= FEWEST_FOR_DRIFT && slowdown > 0 && i < network->layer_count; i++)
        if (has_rows(samples, network->layers[i]))
            samples->columns[network->layers[i]].times.at[row] /= slowdown;
    return TLD_OK;
}

/* Sorts the times, and returns their interquartile range. */
static double measure_scaled(struct timing *timing, time_list *times, double work)
{
    times_sort(times);
    timing->usual = times_median(times);
    timing->high = times_quantile(times, HIGH);
    const double bound = fmax(STALL_FACTOR * timing->usual, timing->usual + STALL_EFFECT * work);
    for (size_t i = times->count; i > 0 && times->at[i - 1] > bound; i--)
        timing->stalls++;
    return times_quantile(times, 0.75) - times_quantile(times, 0.25);
}

static void measure_spread(struct samples *samples, const tld_network *network, double work)
{
    double ranges = 0;
    double usuals = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        struct timing *timing = &samples->run->layers[id];
        const double range = measure_scaled(timing, &samples->columns[id].times, work);
        timing->spread = range / timing->usual;
        if (has_rows(samples, id)) {
            ranges += range;
            usuals += timing->usual;
        }
    }
    for (size_t i = 0; i < network->layer_count; i++)
        if (has_rows(samples, network->layers[i]))
            samples->run->layers[network->layers[i]].spread = ranges / usuals;
}

static tld_status measure_network(struct samples *samples, tld_id id)
{
    const tld_network *network = &samples->profile->networks.at[id];
    double work = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        TLD_TRY(measure_as_it_ran(samples, network->layers[i]));
        if (has_rows(samples, network->layers[i]))
            work += fmax(samples->run->layers[network->layers[i]].median, 0);
    }
    for (size_t row = 0; row < network->inference_count; row++)
        TLD_TRY(scale_row(samples, network, row, work));
    measure_spread(samples, network, work);

    /* The host's pauses say nothing of a GPU's speed, and spans laid end to end have none. */
    times_sort(&samples->gaps[id]);
    const double gap = times_quantile(&samples->gaps[id], FLOOR);
    samples->run->networks[id].gap = gap > 0 && !network->by_kernel_time ? gap : NAN;
    return TLD_OK;
}

/* Nothing shows how means scatter between runs, so only repeats can make a change sure. */
static void take_means(struct run_times *run)
{
    run->by_means = true;
    for (tld_id id = 0; id < run->profile->layers.count; id++) {
        const tld_layer *layer = &run->profile->layers.at[id];
        const double mean = (double)layer->time.mean;
        if (layer->time.count > 0 && !layer->is_region)
            run->layers[id] = (struct timing){.samples = 1,
                                              .calls = 1,
                                              .floor = mean,
                                              .median = mean,
                                              .mean = mean,
                                              .usual = mean,
                                              .high = mean};
    }
}

/* A summary's network counts as one sample, its median. One sample alone has only a mean. */
static tld_status take_summaries(struct run_times *run)
{
    take_means(run);
    for (tld_id id = 0; id < run->profile->networks.count; id++) {
        const tld_stats *latency = &run->profile->networks.at[id].latency;
        const uint64_t usual = latency->median == TLD_NOT_GIVEN ? latency->mean : latency->median;
        run->networks[id].gap = NAN;
        if (latency->count > 0)
            TLD_TRY(add_time(&run->networks[id].latencies, (double)usual));
    }
    return TLD_OK;
}

static tld_status measure(struct samples *samples, struct run_times *run)
{
    if (!run->layers || !run->networks || !samples->columns || !samples->gaps ||
        !samples->last_ends)
        return TLD_E_MEMORY;
    if (run->profile->traits.is_summary)
        return take_summaries(run);
    TLD_TRY(gather(samples));
    for (tld_id id = 0; id < samples->profile->networks.count; id++)
        TLD_TRY(measure_network(samples, id));
    return TLD_OK;
}

static void free_samples(struct samples *samples)
{
    for (size_t i = 0; samples->columns && i < samples->profile->layers.count; i++)
        free(samples->columns[i].times.at);
    for (size_t i = 0; samples->gaps && i < samples->profile->networks.count; i++)
        free(samples->gaps[i].at);
    free(samples->columns);
    free(samples->gaps);
    free(samples->last_ends);
    free(samples->scratch.at);
}

tld_status run_times_measure(struct run_times *run, tld_profile *profile, uint64_t skip)
{
    *run = (struct run_times){
        .profile = profile,
        .layers = calloc(profile->layers.count + 1, sizeof *run->layers),
        .networks = calloc(profile->networks.count + 1, sizeof *run->networks),
    };
    struct samples samples = {
        profile,
        skip,
        run,
        calloc(profile->layers.count + 1, sizeof *samples.columns),
        calloc(profile->networks.count + 1, sizeof *samples.gaps),
        calloc(profile->inferences.count + 1, sizeof *samples.last_ends),
    };
    const tld_status status = measure(&samples, run);
    free_samples(&samples);
    tld_drop_times(profile); /* many runs are held at once, and their times are most of each */
    return status;
}

void run_times_make_alike(struct run_times *runs, size_t count)
{
    bool has_summary = false;
    for (size_t i = 0; i < count; i++)
        has_summary |= runs[i].profile->traits.is_summary;
    for (size_t i = 0; has_summary && i < count; i++)
        take_means(&runs[i]);
}

void run_times_free(struct run_times *run)
{
    for (size_t i = 0; run->networks && i < run->profile->networks.count; i++)
        free(run->networks[i].latencies.at);
    free(run->networks);
    free(run->layers);
    tld_profile_free(run->profile);
}
