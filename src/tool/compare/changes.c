/* Describes the differences in structure between two matched profiles. */
#include <stdio.h>

#include "compare/match.h"

static const char *const verbs[SIDES] = {"removed", "added"};

struct lister {
    const struct match *match;
    change_fn *fn;
    void *user;
    const tld_network *networks[SIDES]; /* the pair being listed; NULL on a side with none */
};

TLD_PRINTF(4, 5)
static tld_status emit(const struct lister *lister, const char *kind, const tld_layer *layer,
                       const char *format, ...)
{
    char message[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(message, sizeof message, format);
    const uint32_t number =
        lister->networks[lister->networks[SIDE_NEW] ? SIDE_NEW : SIDE_BASE]->number;
    const bool of_regions = layer ? layer->is_region : number == 0;
    return lister->fn(lister->user, &(struct change){kind, number, layer, of_regions, message});
}

static const tld_layer *layer_of(const struct lister *lister, int side, tld_id id)
{
    return &lister->match->profiles[side]->layers.at[id];
}

static uint64_t key_of(tld_id from, tld_id to)
{
    return (uint64_t)from << 32 | to;
}

/* Maps each layer to one that feeds it and one that it feeds, for messages that say where it is. */
static tld_status find_neighbours(const tld_network *network, tld_map *sources, tld_map *targets)
{
    for (size_t i = 0; i < network->connection_count; i++) {
        const tld_connection *connection = &network->connections[i];
        if (!tld_map_put(sources, connection->to, connection->from + 1) ||
            !tld_map_put(targets, connection->from, connection->to + 1))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static tld_status list_unpaired_layers(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    tld_map sources = {0};
    tld_map targets = {0};
    tld_status status = find_neighbours(network, &sources, &targets);
    for (size_t i = 0; status == TLD_OK && i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        const tld_layer *layer = layer_of(lister, side, id);
        const uint32_t source = tld_map_get(&sources, id);
        const uint32_t target = tld_map_get(&targets, id);
        if (lister->match->layers[side][id] == TLD_NONE)
            status = emit(lister, verbs[side], layer, "%s %.60s was %s%s%.60s%s%.60s",
                          layer->is_region ? "region" : "layer", layer->label, verbs[side],
                          source ? ", after " : "",
                          source ? layer_of(lister, side, source - 1)->label : "",
                          target ? ", feeding " : "",
                          target ? layer_of(lister, side, target - 1)->label : "");
    }
    tld_map_free(&sources);
    tld_map_free(&targets);
    return status;
}

static tld_status list_backends(const struct lister *lister)
{
    const tld_network *network = lister->networks[SIDE_NEW];
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = layer_of(lister, SIDE_NEW, network->layers[i]);
        const tld_id partner = lister->match->layers[SIDE_NEW][network->layers[i]];
        if (partner != TLD_NONE && backend_changed(layer_of(lister, SIDE_BASE, partner), layer))
            TLD_TRY(emit(lister, "backend", layer, "layer %.100s moved from backend %.40s to %.40s",
                         layer->label, layer_of(lister, SIDE_BASE, partner)->backend,
                         layer->backend));
    }
    return TLD_OK;
}

/* The connections of one side, between layers that both have, which the other side lacks. */
static tld_status list_connections(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    const tld_network *other = lister->networks[!side];
    const tld_id *partner = lister->match->layers[side];
    tld_map present = {0};
    tld_status status = TLD_OK;
    for (size_t i = 0; status == TLD_OK && i < other->connection_count; i++)
        if (!tld_map_put(&present, key_of(other->connections[i].from, other->connections[i].to),
                         true))
            status = TLD_E_MEMORY;
    for (size_t i = 0; status == TLD_OK && i < network->connection_count; i++) {
        const tld_connection link = network->connections[i];
        if (partner[link.from] == TLD_NONE || partner[link.to] == TLD_NONE ||
            tld_map_get(&present, key_of(partner[link.from], partner[link.to])))
            continue;
        const tld_layer *from =
            layer_of(lister, SIDE_NEW, side == SIDE_NEW ? link.from : partner[link.from]);
        const tld_layer *to =
            layer_of(lister, SIDE_NEW, side == SIDE_NEW ? link.to : partner[link.to]);
        status = emit(lister, "connection", to, "layer %.80s %s feeds %.80s", from->label,
                      side == SIDE_NEW ? "now" : "no longer", to->label);
    }
    tld_map_free(&present);
    return status;
}

static tld_status list_pair(const struct lister *lister)
{
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(list_unpaired_layers(lister, side));
    TLD_TRY(list_backends(lister));
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(list_connections(lister, side));
    return TLD_OK;
}

static tld_status list_unpaired_network(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    if (network->number == 0)
        return emit(lister, verbs[side], NULL, "all regions outside networks were %s", verbs[side]);
    const size_t layers = network->layer_count - network->region_count;
    const char *middle = layers ? layer_of(lister, side, network->layers[layers / 2])->label : NULL;
    return emit(lister, verbs[side], NULL, "a network of %zu layer%s%s%.80s was %s", layers,
                tld_plural(layers), middle ? " such as " : "", middle ? middle : "", verbs[side]);
}

tld_status list_changes(const struct match *match, change_fn *fn, void *user)
{
    struct lister lister = {match, fn, user};
    for (int side = 0; side < SIDES; side++) {
        for (tld_id id = 0; id < match->profiles[side]->networks.count; id++) {
            lister.networks[side] = &match->profiles[side]->networks.at[id];
            lister.networks[!side] =
                tld_profile_network(match->profiles[!side], match->networks[side][id]);
            if (!lister.networks[!side])
                TLD_TRY(list_unpaired_network(&lister, side));
            else if (side == SIDE_NEW)
                TLD_TRY(list_pair(&lister));
        }
    }
    return TLD_OK;
}
