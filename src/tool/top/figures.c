#include "top/figures.h"

#include <math.h>
#include <stdlib.h>

#include "common/clock.h"
#include "profile/operators.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "top/histogram.h"

/* The tallies of one network, which start with the buckets of its latency. */
struct group {
    const struct tally *first;
    const struct tally *end;
};

static tld_stats latency_of(struct group group)
{
    tld_stats stats = {0};
    for (const struct tally *at = group.first; at < group.end && at->kind == TALLY_LATENCY; at++) {
        stats.count += at->count;
        stats.total = tld_add_capped(stats.total, at->total);
        stats.max = at->max;
    }
    if (stats.count == 0)
        return stats;
    stats.min = group.first->min;
    stats.mean = stats.total / stats.count;
    stats.median = histogram_quantile(group.first, stats.count, 0.5);
    stats.p95 = histogram_quantile(group.first, stats.count, 0.95);
    return stats;
}

static void count_in(struct network_figures *network, const struct tally *tally,
                     const tld_profile *profile)
{
    const tld_layer *layer = tally->kind == TALLY_LAYER ? &profile->layers.at[tally->item] : NULL;
    if (tally->kind == TALLY_ASYNCHRONOUS)
        network->asynchronous = tally->count;
    if (tally->kind == TALLY_FAILED)
        network->failed = tally->count;
    if (tally->kind == TALLY_UNFINISHED)
        network->unfinished = tally->count;
    if (tally->kind == TALLY_UNATTRIBUTED)
        network->unattributed = tally->total;
    if (tally->kind == TALLY_UNATTRIBUTED || (layer && !layer->is_region))
        network->work = tld_add_capped(network->work, tally->total);
    network->on_gpu |= layer && tld_is_gpu(layer->backend);
}

static tld_status add_layer(struct figures *figures, const struct network_figures *network,
                            const tld_layer *layer, const struct tally *tally)
{
    const bool has_share = !layer->is_region && network->work > 0;
    const struct layer_figures row = {
        .network = network->number,
        .index = layer->index,
        .name = tld_arena_string(&figures->text, layer->name),
        .backend = tld_arena_string(&figures->text, layer->backend),
        .op_type = tld_arena_string(&figures->text, layer->op_type),
        .count = tally->count,
        .total = tally->total,
        .max = tally->max,
        .share = has_share ? 100 * (double)tally->total / (double)network->work : NAN,
    };
    return !figures->text.failed && TLD_APPEND(figures->layers, row) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status add_network(struct figures *figures, struct group group,
                              const tld_profile *profile)
{
    struct network_figures network = {profile->networks.at[group.first->network].number,
                                      .latency = latency_of(group)};
    for (const struct tally *at = group.first; at < group.end; at++)
        count_in(&network, at, profile);
    network.inferences = network.latency.count + network.asynchronous;
    const double seconds = (double)(figures->end - figures->start) / TLD_SECOND;
    network.rate = seconds > 0 ? (double)network.inferences / seconds : NAN;

    for (const struct tally *at = group.first; at < group.end; at++)
        if (at->kind == TALLY_LAYER)
            TLD_TRY(add_layer(figures, &network, &profile->layers.at[at->item], at));
    const bool only_regions = group.first->network == profile->region_group;
    return only_regions || TLD_APPEND(figures->networks, network) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status add_networks(struct figures *figures, const tally_list *tallies,
                               const tld_profile *profile)
{
    for (size_t first = 0, end = 0; first < tallies->count; first = end) {
        while (end < tallies->count && tallies->at[end].network == tallies->at[first].network)
            end++;
        TLD_TRY(
            add_network(figures, (struct group){tallies->at + first, tallies->at + end}, profile));
    }
    return TLD_OK;
}

tld_status figures_update(struct figures *figures, const struct window *window, uint64_t idle,
                          const tld_profile *profile)
{
    struct window_sum sum;
    tld_status status = window_sum_up(window, idle, &sum);
    figures_free(figures);
    *figures = (struct figures){sum.start, sum.end, sum.flaws};
    if (status == TLD_OK)
        status = add_networks(figures, &sum.tallies, profile);
    free(sum.tallies.at);
    return status;
}

void figures_free(struct figures *figures)
{
    free(figures->networks.at);
    free(figures->layers.at);
    tld_arena_free(&figures->text);
    *figures = (struct figures){0};
}
