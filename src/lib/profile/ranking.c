#include "profile/ranking.h"

#include <stdlib.h>

uint64_t tld_typical_weight(const tld_profile *profile, const tld_layer *layer)
{
    const tld_network *network = &profile->networks.at[layer->network];
    const tld_stats *stats = tld_ranking_stats(network, layer);
    if (profile->traits.is_summary)
        return stats->mean;
    if (layer->is_region)
        return stats->total / TLD_MAX(network->latency.count, 1);
    return stats->count * 2 >= network->latency.count ? stats->median : 0;
}

struct ranked {
    uint64_t weight;
    tld_id network;
    tld_id id;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    if (a->network != b->network)
        return TLD_ORDER(a->network, b->network);
    return a->weight != b->weight ? TLD_ORDER(b->weight, a->weight) : TLD_ORDER(a->id, b->id);
}

/* A layer and the regions under it, in the ranked order. */
struct subtree {
    size_t position; /* among its parent's descendants at first, and then in the whole order */
    size_t size;
    size_t used; /* by the children that have a position so far */
};

/* A parent's id is below its children's, so loops over the ids replace recursion. */
static void order_subtrees(const tld_profile *profile, const struct ranked *sorted,
                           struct subtree *trees, tld_id *order)
{
    const size_t count = profile->layers.count;
    const tld_layer *layers = profile->layers.at;
    for (size_t id = count; id-- > 0;) {
        trees[id].size++;
        if (layers[id].parent != TLD_NONE)
            trees[layers[id].parent].size += trees[id].size;
    }
    size_t used_at_top = 0;
    for (size_t i = 0; i < count; i++) {
        const tld_id id = sorted[i].id;
        size_t *used =
            layers[id].parent == TLD_NONE ? &used_at_top : &trees[layers[id].parent].used;
        trees[id].position = *used;
        *used += trees[id].size;
    }
    for (tld_id id = 0; id < count; id++) {
        if (layers[id].parent != TLD_NONE)
            trees[id].position += trees[layers[id].parent].position + 1;
        order[trees[id].position] = id;
    }
}

tld_id *tld_rank_layers(const tld_profile *profile, tld_weight_fn *weigh)
{
    const size_t count = profile->layers.count;
    struct ranked *sorted = calloc(count + 1, sizeof *sorted);
    struct subtree *trees = calloc(count + 1, sizeof *trees);
    tld_id *order = sorted && trees ? calloc(count + 1, sizeof *order) : NULL;
    if (order) {
        for (tld_id id = 0; id < count; id++) {
            const tld_layer *layer = &profile->layers.at[id];
            sorted[id] = (struct ranked){weigh(profile, layer), layer->network, id};
        }
        qsort(sorted, count, sizeof *sorted, compare_ranked);
        order_subtrees(profile, sorted, trees, order);
    }
    free(sorted);
    free(trees);
    return order;
}
