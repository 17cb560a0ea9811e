/* Finds the layers that fell back to the reference backend, and what else that costs. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "profile/finish.h"
#include "profile/operators.h"
#include "profile/stats.h"
#include "profile/store.h"

/* By a layer's index in its network. */
enum mark {
    FEEDS = 1 << 0,
    IS_FED = 1 << 1,
    FELL_BACK = 1 << 2,
    SERVES_FALLBACK = 1 << 3 /* a copy or conversion that leads to or from such a layer */
};

struct search {
    const tld_profile *profile;
    const tld_network *network;
    uint8_t *marks;
};

struct cost {
    size_t layers;
    double share;
    uint64_t median; /* the sum of theirs */
    const tld_layer *heaviest;
};

static const tld_layer *layer_at(const struct search *search, size_t index)
{
    return &search->profile->layers.at[search->network->layers[index - 1]];
}

/*
 * A profile with no connections is taken as a chain in the order of execution, less its first and
 * last layers, which copy the inputs and outputs.
 */
static size_t count_links(const tld_network *network)
{
    if (network->connection_count > 0)
        return network->connection_count;
    return network->layer_count > 3 ? network->layer_count - 3 : 0;
}

/* The indexes of its two layers. Links come in the order of execution. */
static tld_connection link_at(const struct search *search, size_t i)
{
    if (search->network->connection_count == 0)
        return (tld_connection){(tld_id)i + 2, (tld_id)i + 3};
    const tld_layer *layers = search->profile->layers.at;
    const tld_connection *connection = &search->network->connections[i];
    return (tld_connection){layers[connection->from].index, layers[connection->to].index};
}

/*
 * Marks the layers on CpuRef, and returns how many they are. `only_inner` leaves out inputs,
 * outputs and constants, which merely follow their neighbours' backend.
 */
static size_t mark_fallen(const struct search *search, bool only_inner)
{
    size_t count = 0;
    for (size_t index = 1; index <= search->network->layer_count; index++) {
        const tld_layer *layer = layer_at(search, index);
        const bool is_inner = search->network->connection_count > 0
                                  ? search->marks[index] == (FEEDS | IS_FED)
                                  : !tld_same_text(layer->op_type, "Constant");
        if (tld_is_reference(layer->backend) && !tld_is_inserted(layer) &&
            (is_inner || !only_inner)) {
            search->marks[index] |= FELL_BACK;
            count++;
        }
    }
    return count;
}

static void spread(const struct search *search, size_t from, size_t to)
{
    if (search->marks[from] & (FELL_BACK | SERVES_FALLBACK) &&
        tld_is_inserted(layer_at(search, to)))
        search->marks[to] |= SERVES_FALLBACK;
}

static void mark_layers(const struct search *search)
{
    const size_t links = count_links(search->network);
    for (size_t i = 0; i < links; i++) {
        search->marks[link_at(search, i).from] |= FEEDS;
        search->marks[link_at(search, i).to] |= IS_FED;
    }
    if (mark_fallen(search, true) == 0)
        (void)mark_fallen(search, false);
    for (size_t i = 0; i < links; i++)
        spread(search, link_at(search, i).from, link_at(search, i).to);
    for (size_t i = links; i-- > 0;)
        spread(search, link_at(search, i).to, link_at(search, i).from);
}

static struct cost cost_of(const struct search *search, enum mark mark)
{
    struct cost cost = {0};
    for (size_t index = 1; index <= search->network->layer_count; index++) {
        const tld_layer *layer = layer_at(search, index);
        if (!(search->marks[index] & mark))
            continue;
        cost.layers++;
        cost.share += layer->share;
        cost.median = tld_add_capped(cost.median, layer->time.median);
        if (!cost.heaviest || layer->time.total > cost.heaviest->time.total)
            cost.heaviest = layer;
    }
    return cost;
}

static tld_status report(const struct search *search, const char *faster,
                         const tld_problem_sink *sink)
{
    const struct cost fallen = cost_of(search, FELL_BACK);
    const struct cost copies = cost_of(search, SERVES_FALLBACK);
    if (!fallen.heaviest)
        return TLD_OK;
    char share[TLD_NUMBER_SIZE] = "an unknown part";
    char more[TLD_MESSAGE_SIZE / 2] = "";
    const bool is_timed = fallen.heaviest->time.count > 0;
    if (is_timed)
        (void)snprintf(share, sizeof share, "%.0f%%", fallen.share);
    if (copies.median > 0)
        (void)snprintf(
            more, sizeof more,
            ". The fall-back also costs %zu inserted cop%s or conversion%s, of %s an inference%s",
            copies.layers, copies.layers == 1 ? "y" : "ies", tld_plural(copies.layers),
            tld_duration_text(copies.median).text,
            tld_is_gpu(faster) ? ", which includes waiting for the GPU's earlier work" : "");
    return tld_report(sink, TLD_RULE_FALLBACK, TLD_NO_OFFSET,
                      "network %u: %zu layer%s fell back from %.40s to CpuRef, the slow reference "
                      "backend, for %s of the time; %s is %s%s",
                      (unsigned)search->network->number, fallen.layers, tld_plural(fallen.layers),
                      faster, share, is_timed ? "the heaviest" : "the first",
                      tld_brief(fallen.heaviest->label).text, more);
}

tld_status tld_advise_on_fallback(const tld_profile *profile, const tld_network *network,
                                  const tld_problem_sink *sink)
{
    struct search search = {profile, network};
    const char *faster = NULL;
    for (size_t index = 1; !faster && index <= network->layer_count; index++)
        if (!tld_is_reference(layer_at(&search, index)->backend))
            faster = layer_at(&search, index)->backend;
    if (!faster)
        return TLD_OK;
    if (!(search.marks = calloc(network->layer_count + 1, sizeof *search.marks)))
        return TLD_E_MEMORY;
    mark_layers(&search);
    const tld_status status = report(&search, faster, sink);
    free(search.marks);
    return status;
}
