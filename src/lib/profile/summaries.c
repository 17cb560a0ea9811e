/* Statistics that a source gives in place of its samples. */
#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

tld_stats tld_stats_of_mean(uint64_t count, uint64_t mean)
{
    const uint64_t only = count == 1 ? mean : TLD_NOT_GIVEN;
    return (tld_stats){.count = count,
                       .min = only,
                       .median = only,
                       .mean = mean,
                       .p95 = TLD_NOT_GIVEN,
                       .max = only,
                       .stddev = TLD_NOT_GIVEN};
}

tld_status tld_add_summary(tld_profile *profile, tld_summary summary)
{
    summary.kernel = tld_arena_string(&profile->storage, summary.kernel);
    if (summary.subject == TLD_OF_SERIES)
        return TLD_APPEND(profile->series_summaries, summary.stats) ? TLD_OK : TLD_E_MEMORY;
    return !profile->storage.failed && TLD_APPEND(profile->summaries, summary) ? TLD_OK
                                                                               : TLD_E_MEMORY;
}

static tld_status count_kernel(tld_profile *profile, const tld_summary *summary)
{
    tld_id id;
    TLD_TRY(tld_find_total(profile, &profile->kernels, summary->kernel, &id));
    tld_total *kernel = &profile->kernels.items.at[id];
    kernel->count += summary->stats.count;
    kernel->total = tld_add_capped(kernel->total, summary->stats.total);
    return TLD_OK;
}

static void apply_to_network(tld_network *network, const tld_stats *latency)
{
    network->latency = *latency;
    network->overhead = latency->total;
    network->p99 = network->median_overhead = TLD_NOT_GIVEN;
}

static void apply_to_layer(tld_profile *profile, tld_layer *layer, const tld_stats *time)
{
    tld_network *network = &profile->networks.at[layer->network];
    layer->time = layer->kernel_time = *time;
    layer->p99 = layer->kernel_p99 = TLD_NOT_GIVEN;
    network->overhead = tld_subtract_capped(network->overhead, time->total);
}

tld_status tld_apply_summaries(tld_profile *profile)
{
    for (size_t i = 0; i < profile->summaries.count; i++) {
        const tld_summary *summary = &profile->summaries.at[i];
        if (summary->subject != TLD_OF_KERNEL)
            profile->settled_spans += summary->stats.count;
        if (summary->subject == TLD_OF_NETWORK)
            apply_to_network(&profile->networks.at[summary->id], &summary->stats);
        else if (summary->subject == TLD_OF_LAYER)
            apply_to_layer(profile, &profile->layers.at[summary->id], &summary->stats);
        else
            TLD_TRY(count_kernel(profile, summary));
    }
    for (size_t i = 0; i < profile->series_summaries.count; i++) {
        const tld_stats *stats = &profile->series_summaries.at[i];
        profile->series.at[i].total = stats->total;
        profile->series.at[i].min = stats->min;
        profile->series.at[i].max = stats->max;
    }
    return TLD_OK;
}
