/* Places the named entities of other backends and of applications: by name, under their parents. */
#include "graph/populate.h"

static const tld_span nowhere = {.network = TLD_NONE, .inference = TLD_NONE, .layer = TLD_NONE};

static tld_span under_layer(const tld_placer *placer, tld_id layer, tld_id inference)
{
    if (layer == TLD_NONE)
        return nowhere;
    return (tld_span){.network = placer->profile->layers.at[layer].network,
                      .inference = inference,
                      .layer = layer};
}

/* The place of whatever is directly under this node. */
static tld_span place_under(const tld_placer *placer, const tld_node *node)
{
    tld_span place = nowhere;
    switch (node->kind) {
    case TLD_WORD_NETWORK:
        place.network = node->item;
        return place;
    case TLD_WORD_INFERENCE:
        return placer->profile->inferences.at[node->item].span;
    case TLD_WORD_LAYER:
        return under_layer(placer, node->item, TLD_NONE);
    case TLD_WORD_WORKLOAD:
        return under_layer(placer, placer->graph->nodes.at[node->parent].item, TLD_NONE);
    case TLD_WORD_EXECUTION:
        return tld_execution_place(placer, node);
    default:
        return node->flags & TLD_NODE_PLACED ? under_layer(placer, node->item, node->inference)
                                             : nowhere;
    }
}

/* One with no life of its own only groups others, and gets a row with no spans. */
static tld_status place_one(tld_placer *placer, tld_node *node)
{
    tld_span place = place_under(placer, &placer->graph->nodes.at[node->parent]);
    const char *name = tld_graph_text(placer->graph, node->name);
    if (place.network == TLD_NONE)
        TLD_TRY(tld_profile_add_region_group(placer->profile, &place.network));
    TLD_TRY(tld_profile_add_region(placer->profile, place.network, place.layer,
                                   name ? name : TLD_UNNAMED, &place.layer));
    node->item = place.layer;
    node->inference = place.inference;
    node->flags |= TLD_NODE_PLACED;
    return node->flags & (TLD_NODE_STARTED | TLD_NODE_ENDED) ? tld_place_span(placer, node, place)
                                                             : TLD_OK;
}

tld_status tld_place_region(tld_placer *placer, tld_node_id id)
{
    tld_node *nodes = placer->graph->nodes.at;
    if (!(nodes[id].flags & (TLD_NODE_STARTED | TLD_NODE_ENDED)))
        return TLD_OK;

    /* A list in place of recursion, and a mark, since the input chooses the depth and may loop. */
    placer->path.count = 0;
    for (; tld_is_region(&nodes[id]) && !(nodes[id].flags & TLD_NODE_PLACING);
         id = nodes[id].parent) {
        nodes[id].flags |= TLD_NODE_PLACING;
        if (!TLD_APPEND(placer->path, id))
            return TLD_E_MEMORY;
    }
    while (placer->path.count > 0)
        TLD_TRY(place_one(placer, &nodes[placer->path.at[--placer->path.count]]));
    return TLD_OK;
}
