#include "tables/excess.h"

#include <stdlib.h>

#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "tables/breakdown.h"

struct search {
    const tld_profile *profile;
    bool *is_chosen; /* by inference */
    uint64_t *rest;  /* by inference: its time that is no layer's */
    struct breakdown breakdown;
    excess_list *list;
};

static void adjust_rests(const struct search *search, const tld_duration_list *list,
                         uint64_t (*adjust)(uint64_t rest, uint64_t time))
{
    for (size_t i = 0; i < list->count; i++) {
        const tld_id id = list->at[i].inference;
        if (id != TLD_NONE)
            search->rest[id] = adjust(search->rest[id], tld_time_of(search->profile, list->at[i]));
    }
}

static void measure_rests(const struct search *search)
{
    const tld_profile *profile = search->profile;
    const tld_network *networks = profile->networks.at;
    for (size_t id = 0; id < profile->inferences.count; id++) {
        const tld_inference *inference = &profile->inferences.at[id];
        search->rest[id] = networks[inference->span.network].by_kernel_time
                               ? inference->span.duration
                               : inference->overhead;
    }
    for (size_t id = 0; id < profile->networks.count; id++)
        if (!networks[id].by_kernel_time)
            adjust_rests(search, &profile->unattributed.at[id], tld_add_capped);
    for (tld_id id = 0; id < profile->layers.count; id++) {
        const tld_layer *layer = &profile->layers.at[id];
        if (networks[layer->network].by_kernel_time && !layer->is_region)
            adjust_rests(search, tld_ranking_durations(profile, id), tld_subtract_capped);
    }
}

static struct excess excess_of_rest(const struct search *search, tld_id id, size_t chosen)
{
    const tld_profile *profile = search->profile;
    const tld_network *network = &profile->networks.at[id];
    uint64_t *values = search->breakdown.values;
    uint64_t total = 0;
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_id inference = network->inferences[i];
        if (tld_inference_counts(&profile->inferences.at[inference]))
            values[count++] = search->rest[inference];
        if (search->is_chosen[inference])
            total = tld_add_capped(total, search->rest[inference]);
    }
    const char *name = network->by_kernel_time     ? "overhead and host time"
                       : network->unattributed > 0 ? "overhead and unattributed time"
                                                   : "overhead";
    return (struct excess){id, TLD_NONE, name,
                           tld_subtract_capped(total / chosen, tld_percentile(values, count, 50))};
}

static struct excess excess_of_layer(const struct search *search, tld_id id, size_t chosen)
{
    const tld_layer *layer = &search->profile->layers.at[id];
    const tld_duration_list *list = tld_ranking_durations(search->profile, id);
    uint64_t total = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i].inference != TLD_NONE && search->is_chosen[list->at[i].inference])
            total = tld_add_capped(total, tld_time_of(search->profile, list->at[i]));
    const uint64_t median = breakdown_spread(&search->breakdown, &id, 1).median;
    return (struct excess){layer->network, id, layer->name,
                           tld_subtract_capped(total / chosen, median)};
}

static int largest_first(const void *left, const void *right)
{
    const struct excess *a = left;
    const struct excess *b = right;
    return a->time != b->time ? TLD_ORDER(b->time, a->time) : TLD_ORDER(a->layer, b->layer);
}

static void rank(struct excess *excesses, size_t count)
{
    uint64_t whole = 0;
    for (size_t i = 0; i < count; i++)
        whole = tld_add_capped(whole, excesses[i].time);
    for (size_t i = 0; i < count; i++)
        excesses[i].share = tld_percentage(excesses[i].time, whole);
    qsort(excesses, count, sizeof *excesses, largest_first);
}

static tld_status search_network(const struct search *search, tld_id id)
{
    const tld_network *network = &search->profile->networks.at[id];
    excess_list *list = search->list;
    const size_t first = list->count;
    size_t chosen = 0;
    for (size_t i = 0; i < network->inference_count; i++)
        chosen += search->is_chosen[network->inferences[i]];
    if (chosen == 0)
        return TLD_OK;
    if (!TLD_RESERVE(*list, first + network->layer_count + 1))
        return TLD_E_MEMORY;
    list->at[list->count++] = excess_of_rest(search, id, chosen);
    for (size_t i = 0; i < network->layer_count; i++) {
        if (search->profile->layers.at[network->layers[i]].is_region)
            continue;
        const struct excess excess = excess_of_layer(search, network->layers[i], chosen);
        if (excess.time > 0)
            list->at[list->count++] = excess;
    }
    rank(list->at + first, list->count - first);
    return TLD_OK;
}

static tld_status search_networks(struct search *search, const tld_id *inferences, size_t count)
{
    const tld_profile *profile = search->profile;
    for (size_t i = 0; i < count; i++)
        search->is_chosen[inferences[i]] =
            tld_inference_counts(&profile->inferences.at[inferences[i]]);
    TLD_TRY(breakdown_open(&search->breakdown, profile));
    measure_rests(search);
    for (tld_id id = 0; id < profile->networks.count; id++)
        TLD_TRY(search_network(search, id));
    return TLD_OK;
}

tld_status find_excesses(const tld_profile *profile, const tld_id *inferences, size_t count,
                         excess_list *list)
{
    struct search search = {
        profile,
        calloc(profile->inferences.count + 1, sizeof *search.is_chosen),
        calloc(profile->inferences.count + 1, sizeof *search.rest),
        .list = list,
    };
    const tld_status status = search.is_chosen && search.rest
                                  ? search_networks(&search, inferences, count)
                                  : TLD_E_MEMORY;
    breakdown_close(&search.breakdown);
    free(search.is_chosen);
    free(search.rest);
    return status;
}
