#include "compare/changes.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static const char *const verbs[SIDES] = {"removed", "added"};

struct lister {
    const struct match *match;
    change_fn *fn;
    void *user;
    bool is_exact;                      /* as for list_differences() */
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

static tld_brief_name name_of(const tld_layer *layer)
{
    return tld_brief(layer ? layer->label : "");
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

static tld_id partner_of(const struct lister *lister, int side, tld_id id)
{
    return lister->match->layers[side][counted_with(lister->match, side, id)];
}

static bool is_unpaired(const struct lister *lister, int side, tld_id id)
{
    return partner_of(lister, side, id) == TLD_NONE &&
           (lister->is_exact || !is_unrecorded(lister->match, side, id));
}

/* A constant that one side alone has, and that did not come or go with the layer that it feeds. */
static bool is_lone_constant(const struct lister *lister, int side, tld_id id,
                             const tld_map *targets)
{
    const uint32_t target = tld_map_get(targets, id);
    return !lister->is_exact && is_unpaired(lister, side, id) &&
           tld_same_text(layer_of(lister, side, id)->op_type, "Constant") &&
           (!target || !is_unpaired(lister, side, target - 1));
}

static tld_status emit_unpaired(const struct lister *lister, int side, tld_id id, uint32_t source,
                                uint32_t target)
{
    const tld_layer *layer = layer_of(lister, side, id);
    const tld_layer *before = source ? layer_of(lister, side, source - 1) : NULL;
    const tld_layer *after = target ? layer_of(lister, side, target - 1) : NULL;
    return emit(lister, verbs[side], layer, "%s %s was %s%s%s%s%s",
                layer->is_region ? "region" : "layer", name_of(layer).text, verbs[side],
                before ? ", after " : "", name_of(before).text, after ? ", feeding " : "",
                name_of(after).text);
}

static tld_status list_unpaired_among(const struct lister *lister, int side, const tld_map *sources,
                                      const tld_map *targets)
{
    const tld_network *network = lister->networks[side];
    size_t constants = 0;
    tld_id first = TLD_NONE;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        if (is_lone_constant(lister, side, id, targets))
            first = constants++ ? first : id;
        else if (is_unpaired(lister, side, id))
            TLD_TRY(emit_unpaired(lister, side, id, tld_map_get(sources, id),
                                  tld_map_get(targets, id)));
    }
    if (constants <= 1)
        return constants ? emit_unpaired(lister, side, first, 0, tld_map_get(targets, first))
                         : TLD_OK;
    const tld_layer *layer = layer_of(lister, side, first);
    return emit(lister, verbs[side], layer,
                "%zu constants were %s, such as %s; later releases of Arm NN make layers of "
                "weights",
                constants, verbs[side], name_of(layer).text);
}

static tld_status list_unpaired_layers(const struct lister *lister, int side)
{
    tld_map sources = {0};
    tld_map targets = {0};
    tld_status status = find_neighbours(lister->networks[side], &sources, &targets);
    if (status == TLD_OK)
        status = list_unpaired_among(lister, side, &sources, &targets);
    tld_map_free(&sources);
    tld_map_free(&targets);
    return status;
}

static tld_status emit_backend(const struct lister *lister, const tld_layer *subject,
                               const tld_layer *base, const tld_layer *newer)
{
    if (!backend_changed(base, newer))
        return TLD_OK;
    return emit(lister, "backend", subject, "layer %s moved from backend %s to %s",
                name_of(subject).text, tld_brief(base->backend).text,
                tld_brief(newer->backend).text);
}

static tld_status list_backends_and_names(const struct lister *lister)
{
    const tld_network *network = lister->networks[SIDE_NEW];
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = layer_of(lister, SIDE_NEW, network->layers[i]);
        const tld_id partner = lister->match->layers[SIDE_NEW][network->layers[i]];
        if (partner == TLD_NONE)
            continue;
        const tld_layer *base = layer_of(lister, SIDE_BASE, partner);
        TLD_TRY(emit_backend(lister, layer, base, layer));
        if (lister->is_exact && strcmp(base->name, layer->name) != 0)
            TLD_TRY(emit(lister, "renamed", layer, "layer %s is now called %s", name_of(base).text,
                         name_of(layer).text));
    }
    return TLD_OK;
}

/* The layers of one side that the other has fused. One that moved with its host is not repeated. */
static tld_status list_fused(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        if (counted_with(lister->match, side, id) == id)
            continue;
        const tld_layer *layer = layer_of(lister, side, id);
        const tld_layer *host = layer_of(lister, side, counted_with(lister->match, side, id));
        const tld_layer *fused = layer_of(lister, !side, partner_of(lister, side, id));
        if (lister->is_exact)
            TLD_TRY(emit(lister, "fused", layer, "layer %s is %s fused into %s",
                         name_of(layer).text, side == SIDE_BASE ? "now" : "no longer",
                         name_of(host).text));
        if (backend_changed(layer, host))
            TLD_TRY(side == SIDE_BASE ? emit_backend(lister, layer, layer, fused)
                                      : emit_backend(lister, layer, fused, layer));
    }
    return TLD_OK;
}

/* The connections of one side, between layers that both have, which the other side lacks. */
static tld_status list_connections(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    const tld_network *other = lister->networks[!side];
    tld_map present = {0};
    tld_status status = TLD_OK;
    for (size_t i = 0; status == TLD_OK && i < other->connection_count; i++) {
        const tld_connection link = other->connections[i];
        if (!tld_map_put(&present,
                         key_of(counted_with(lister->match, !side, link.from),
                                counted_with(lister->match, !side, link.to)),
                         true))
            status = TLD_E_MEMORY;
    }
    for (size_t i = 0; status == TLD_OK && i < network->connection_count; i++) {
        const tld_connection link = network->connections[i];
        const tld_id source = partner_of(lister, side, link.from);
        const tld_id target = partner_of(lister, side, link.to);
        const bool is_within_fusion = source == target && link.from != link.to;
        if (source == TLD_NONE || target == TLD_NONE || is_within_fusion ||
            tld_map_get(&present, key_of(source, target)))
            continue;
        if (!tld_map_put(&present, key_of(source, target), true)) { /* to say it only once */
            status = TLD_E_MEMORY;
            break;
        }
        const tld_layer *from = layer_of(lister, SIDE_NEW, side == SIDE_NEW ? link.from : source);
        const tld_layer *to = layer_of(lister, SIDE_NEW, side == SIDE_NEW ? link.to : target);
        status = emit(lister, "connection", to, "layer %s %s feeds %s", name_of(from).text,
                      side == SIDE_NEW ? "now" : "no longer", name_of(to).text);
    }
    tld_map_free(&present);
    return status;
}

static tld_status list_pair(const struct lister *lister)
{
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(list_unpaired_layers(lister, side));
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(list_fused(lister, side));
    TLD_TRY(list_backends_and_names(lister));
    /* A JSON profile has no connections to compare. */
    const bool has_graphs = lister->networks[SIDE_BASE]->connection_count > 0 &&
                            lister->networks[SIDE_NEW]->connection_count > 0;
    for (int side = 0; (has_graphs || lister->is_exact) && side < SIDES; side++)
        TLD_TRY(list_connections(lister, side));
    return TLD_OK;
}

static tld_status list_lone_part(struct lister *lister, const struct lone_part *part)
{
    const int side = part->side;
    const tld_id partner = partner_of(lister, side, part->layer);
    const tld_layer *layer = layer_of(lister, SIDE_NEW, side == SIDE_NEW ? part->layer : partner);
    lister->networks[SIDE_NEW] = &lister->match->profiles[SIDE_NEW]->networks.at[layer->network];
    const tld_brief_name name =
        part->length ? tld_brief_bytes(part->name, part->length) : tld_brief(TLD_UNNAMED);
    return emit(lister, verbs[side], layer, "layer %s was %s, as part of %s", name.text,
                verbs[side], name_of(layer_of(lister, side, part->layer)).text);
}

static tld_status list_unpaired_network(const struct lister *lister, int side)
{
    const tld_network *network = lister->networks[side];
    if (network->number == 0)
        return emit(lister, verbs[side], NULL, "all regions outside networks were %s", verbs[side]);
    const size_t layers = network->layer_count - network->region_count;
    const tld_layer *middle = layers ? layer_of(lister, side, network->layers[layers / 2]) : NULL;
    return emit(lister, verbs[side], NULL, "a network of %zu layer%s%s%s was %s", layers,
                tld_plural(layers), middle ? " such as " : "", name_of(middle).text, verbs[side]);
}

static tld_status list_all(struct lister lister)
{
    const struct match *match = lister.match;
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
    for (size_t i = 0; i < match->lone_parts.count; i++)
        TLD_TRY(list_lone_part(&lister, &match->lone_parts.at[i]));
    return TLD_OK;
}

tld_status list_changes(const struct match *match, change_fn *fn, void *user)
{
    return list_all((struct lister){match, fn, user, .is_exact = false});
}

tld_status list_differences(const struct match *match, change_fn *fn, void *user)
{
    return list_all((struct lister){match, fn, user, .is_exact = true});
}
