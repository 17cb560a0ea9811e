/* Where the slowest 5% of inferences lost their time, by network and then from the largest. */
#include <stdlib.h>

#include "profile/store.h"
#include "tables/excess.h"
#include "tables/table.h"

#define TAIL_COLUMNS(X)                                                                            \
    X(TAIL_NETWORK, "network", NUMBER, CONTEXT, "the network's number")                            \
    X(TAIL_INDEX, "index", NUMBER, 0, "the layer's number in it; missing for overhead")            \
    X(TAIL_LAYER, "layer", TEXT, 0, "its name")                                                    \
    X(TAIL_EXCESS, "excess_ns", DURATION, 0, "its mean time beyond its median, in the slowest 5%") \
    X(TAIL_SHARE, "share", PERCENT, 0, "its part of the network's excess")
COLUMN_IDS(TAIL_COLUMNS);

enum {
    TAIL_PERCENT = 5,
    FEWEST_INFERENCES = 3 /* with fewer, the slowest has a part in the median */
};

static int slowest_first(const void *left, const void *right, void *inferences)
{
    const tld_id a = *(const tld_id *)left;
    const tld_id b = *(const tld_id *)right;
    const tld_inference *items = inferences;
    const int order = TLD_ORDER(items[b].span.duration, items[a].span.duration);
    return order ? order : TLD_ORDER(a, b);
}

/*
 * Stores the ids of a network's slowest inferences, and counts them. They are chosen by rank, since
 * any number may tie at a percentile, and one that is no slower than the median is never chosen.
 */
static size_t choose_slowest(const tld_profile *profile, const tld_network *network, tld_id *ids)
{
    if (network->latency.count < FEWEST_INFERENCES || network->inference_count == 0)
        return 0;
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        if (tld_inference_counts(inference) && inference->span.duration > network->latency.median)
            ids[count++] = network->inferences[i];
    }
    qsort_r(ids, count, sizeof *ids, slowest_first, profile->inferences.at);
    const size_t tail = (size_t)(network->latency.count * TAIL_PERCENT / 100);
    return TLD_MIN(count, TLD_MAX(tail, 1));
}

static tld_status list_tail(struct rows *rows)
{
    const tld_profile *profile = rows->from.run->profile;
    tld_id *slowest = calloc(profile->inferences.count + 1, sizeof *slowest);
    if (!slowest)
        return TLD_E_MEMORY;
    size_t count = 0;
    for (size_t id = 0; id < profile->networks.count; id++)
        count += choose_slowest(profile, &profile->networks.at[id], slowest + count);
    excess_list excesses = {0};
    const tld_status status = find_excesses(profile, slowest, count, &excesses);
    rows->items = excesses.at;
    rows->all.count = excesses.count;
    free(slowest);
    return status;
}

static void fill_tail(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_profile *profile = rows->from.run->profile;
    const struct excess *excess = (const struct excess *)rows->items + row;
    const tld_layer *layer = tld_profile_layer(profile, excess->layer);
    cells[TAIL_NETWORK] = network_cell(profile, excess->network);
    cells[TAIL_INDEX] = tld_ordinal_cell(layer ? layer->index : 0);
    cells[TAIL_LAYER] = tld_text_cell(excess->name);
    cells[TAIL_EXCESS] = tld_number_cell(excess->time);
    cells[TAIL_SHARE] = tld_real_cell(excess->share);
}

const struct table tail_table = {
    TABLE("report", "tail", "Where the slowest 5% of inferences lose their time", TAIL_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .list = list_tail,
    .fill = fill_tail,
};
