#include "graph/populate.h"

#include <stdlib.h>

#include "profile/store.h"

struct builder {
    tld_graph *graph;
    tld_filling *filling;
    tld_profile *profile;
    uint32_t last_thread; /* packed */
    tld_id last_thread_id;
    TLD_ARRAY(tld_node_id) ancestors; /* of the region being added */
};

static const tld_span no_owner = {.network = TLD_NONE, .inference = TLD_NONE, .layer = TLD_NONE};

static tld_node *node_of(const struct builder *builder, tld_node_id id)
{
    return &builder->graph->nodes.at[id];
}

static tld_status find_stray_network(const struct builder *builder, tld_id *network)
{
    *network = builder->filling->stray_network - 1;
    if (*network == TLD_NONE)
        TLD_TRY(tld_profile_add_network(builder->profile, network));
    builder->filling->stray_network = *network + 1;
    return TLD_OK;
}

static tld_status add_network(const struct builder *builder, tld_node *node)
{
    tld_map *known = &builder->filling->network_by_guid;
    const tld_guid guid = tld_node_guid(builder->graph, node);
    if ((node->item = tld_map_get(known, guid) - 1) != TLD_NONE)
        return TLD_OK;
    TLD_TRY(tld_profile_add_network(builder->profile, &node->item));
    return tld_map_put(known, guid, node->item + 1) ? TLD_OK : TLD_E_MEMORY;
}

/* A network that was never declared still gets a number, so that its time is not dropped. */
static tld_status find_network(struct builder *builder, tld_node_id id, tld_id *network)
{
    tld_node *node = node_of(builder, id);
    if (!id || !(node->kind == TLD_WORD_NETWORK || (node->kind == TLD_WORD_UNKNOWN && !node->name)))
        return find_stray_network(builder, network);
    if (node->item == TLD_NONE)
        TLD_TRY(add_network(builder, node));
    *network = node->item;
    return TLD_OK;
}

/* An input or an output has no backend until it has had a workload. */
static tld_status update_layer(tld_profile *profile, tld_id id, const char *backend)
{
    if (!profile->layers.at[id].backend)
        profile->layers.at[id].backend = tld_arena_string(&profile->storage, backend);
    return profile->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status add_layer(struct builder *builder, tld_node *node)
{
    tld_map *known = &builder->filling->layer_by_guid;
    const tld_guid guid = tld_node_guid(builder->graph, node);
    const char *name = tld_graph_text(builder->graph, node->name);
    const char *backend = tld_graph_text(builder->graph, node->backend);
    if ((node->item = tld_map_get(known, guid) - 1) != TLD_NONE)
        return update_layer(builder->profile, node->item, backend);
    tld_id network;
    TLD_TRY(find_network(builder, node->parent, &network));
    TLD_TRY(tld_profile_add_layer(builder->profile, network, name ? name : TLD_UNNAMED, backend,
                                  &node->item));
    return tld_map_put(known, guid, node->item + 1) ? TLD_OK : TLD_E_MEMORY;
}

/* An input or output has a new workload for each inference; its first is kept. */
static tld_status add_workload(const struct builder *builder, const tld_node *node)
{
    const tld_node *layer = node_of(builder, node->parent);
    if (layer->kind != TLD_WORD_LAYER ||
        tld_workload_of(builder->profile, layer->item).guid != TLD_NO_GUID)
        return TLD_OK;
    return tld_set_workload(builder->profile, layer->item,
                            (tld_workload){tld_unpack(&builder->graph->ids, node->guid)});
}

static tld_status add_connections(tld_profile *profile, const tld_graph *graph)
{
    const tld_layer *layers = profile->layers.at;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node *from = &graph->nodes.at[link->head];
        const tld_node *to = &graph->nodes.at[link->tail];
        const bool connects = link->role == TLD_WORD_CONNECTION || link->role == TLD_WORD_UNKNOWN;
        if (connects && to->kind == TLD_WORD_LAYER &&
            layers[from->item].network == layers[to->item].network)
            TLD_TRY(tld_profile_connect(profile, from->item, to->item));
    }
    return TLD_OK;
}

/* Counts a node that has no duration: as `fault`, unless it is for running backwards. */
static void count_untimed(struct builder *builder, tld_fault fault, const tld_node *node)
{
    const bool both = tld_node_has(node, TLD_NODE_STARTED | TLD_NODE_ENDED);
    tld_count_fault(&builder->filling->tallies, both ? TLD_FAULT_BACKWARDS : fault, node);
}

/* Sets a span's times, GUID and thread from its node. */
TLD_INLINE tld_status fill_span(struct builder *builder, const tld_node *node, tld_span *span)
{
    const tld_packer *ids = &builder->graph->ids;
    span->start = node->flags & TLD_NODE_STARTED ? node->start : node->end;
    span->duration = tld_node_is_timed(node) ? node->end - node->start : 0;
    span->guid = tld_unpack(ids, node->guid);
    span->thread = TLD_NONE;
    if (!(node->flags & TLD_NODE_STARTED))
        return TLD_OK;
    if (builder->last_thread_id == TLD_NONE || builder->last_thread != node->thread)
        TLD_TRY(tld_profile_add_thread(builder->profile, tld_unpack(ids, node->thread),
                                       &builder->last_thread_id));
    builder->last_thread = node->thread;
    span->thread = builder->last_thread_id;
    return TLD_OK;
}

static void count_faults_of_inference(struct builder *builder, const tld_node *node)
{
    if (node_of(builder, node->origin)->kind != TLD_WORD_NETWORK)
        tld_count_fault(&builder->filling->tallies, TLD_FAULT_NO_NETWORK, node);
    if (!tld_node_is_timed(node))
        count_untimed(builder, TLD_FAULT_UNFINISHED_INFERENCE, node);
    if (node->flags & TLD_NODE_GAPPED)
        tld_count_fault(&builder->filling->tallies, TLD_FAULT_GAPPED, node);
    if (node->flags & TLD_NODE_IMPOSSIBLE)
        tld_count_fault(&builder->filling->tallies, TLD_FAULT_IMPOSSIBLE, node);
}

static tld_status add_inference(struct builder *builder, tld_node *node)
{
    const bool asynchronous = node->flags & TLD_NODE_ASYNCHRONOUS;
    tld_span span = {0};
    TLD_TRY(find_network(builder, node->origin, &span.network));
    TLD_TRY(fill_span(builder, node, &span));
    span.duration = asynchronous ? 0 : span.duration;
    count_faults_of_inference(builder, node);
    TLD_TRY(tld_profile_add_inference(builder->profile, &span, tld_node_is_finished(node),
                                      &node->item));
    tld_inference *inference = &builder->profile->inferences.at[node->item];
    inference->failed = node->flags & TLD_NODE_FAILED;
    inference->asynchronous = asynchronous;
    builder->filling->any_asynchronous |= asynchronous;
    return TLD_OK;
}

/* Adds a node as a span of the network, inference and layer in `span`, if it is finished. */
static tld_status add_span(struct builder *builder, const tld_node *node, tld_span span)
{
    if (tld_node_is_timed(node)) {
        TLD_TRY(fill_span(builder, node, &span));
        return tld_profile_add_span(builder->profile, &span);
    }
    if (node->kind == TLD_WORD_EXECUTION && node_of(builder, node->parent)->flags & TLD_NODE_FAILED)
        TLD_TRY(tld_count_failure(&builder->filling->tallies, &span, node));
    else
        count_untimed(builder, TLD_FAULT_UNFINISHED_SPAN, node);
    return tld_profile_add_unfinished(builder->profile, span.network);
}

/* The network, inference and layer of an execution; each is TLD_NONE if nothing says. */
static tld_span owner_of_execution(const struct builder *builder, const tld_node *execution)
{
    const tld_profile *profile = builder->profile;
    const tld_node *inference = node_of(builder, execution->parent);
    const tld_node *workload = node_of(builder, execution->origin);
    tld_span span = no_owner;
    if (workload->kind == TLD_WORD_WORKLOAD &&
        node_of(builder, workload->parent)->kind == TLD_WORD_LAYER) {
        span.layer = node_of(builder, workload->parent)->item;
        span.network = profile->layers.at[span.layer].network;
    }
    if (inference->kind == TLD_WORD_INFERENCE) {
        const tld_id network = profile->inferences.at[inference->item].span.network;
        if (span.network == TLD_NONE || span.network == network) {
            span.inference = inference->item;
            span.network = network;
        }
    }
    return span;
}

static tld_status explain_unattributed(struct builder *builder, const tld_node *execution,
                                       tld_id network)
{
    const tld_node *workload = node_of(builder, execution->origin);
    const tld_node *inference = node_of(builder, execution->parent);
    const char *why = "a workload belongs to no declared layer";
    if (inference->kind == TLD_WORD_INFERENCE &&
        node_of(builder, inference->origin)->flags & TLD_NODE_HALF_DECLARED) {
        why = "the network's description stops part-way";
    } else if (workload->flags & TLD_NODE_AMBIGUOUS) {
        why = "its workloads are known only from an activation, and differ in number from its "
              "layers, as when a packet is lost; record from before the network is loaded";
    } else if (builder->profile->networks.at[network].layer_count == 0) {
        why = "the network was never declared; record from before it is loaded";
    } else if (workload->flags & TLD_NODE_EXPORTED) {
        why = "a workload was never declared, as happens with an exported output";
    } else if (workload->kind != TLD_WORD_WORKLOAD) {
        why = "a workload was never declared, so a packet was lost or a byte changed";
        tld_count_fault(&builder->filling->tallies, TLD_FAULT_UNDECLARED_WORKLOAD, execution);
    }
    return tld_profile_explain_unattributed(builder->profile, network, why);
}

static tld_status add_execution(struct builder *builder, const tld_node *node)
{
    if (node->flags & TLD_NODE_ASYNCHRONOUS)
        return TLD_OK;
    tld_span span = owner_of_execution(builder, node);
    /* A packet can end before an execution's first link, and the next may never come. */
    if (span.network == TLD_NONE && !tld_node_is_timed(node)) {
        if (!builder->filling->any_asynchronous)
            count_untimed(builder, TLD_FAULT_UNFINISHED_SPAN, node);
        return TLD_OK;
    }
    if (span.network == TLD_NONE) {
        tld_count_fault(&builder->filling->tallies, TLD_FAULT_NO_NETWORK, node);
        TLD_TRY(find_stray_network(builder, &span.network));
    }
    if (span.layer == TLD_NONE && tld_node_is_timed(node))
        TLD_TRY(explain_unattributed(builder, node, span.network));
    return add_span(builder, node, span);
}

static tld_span owned_by_layer(const struct builder *builder, tld_id layer, tld_id inference)
{
    if (layer == TLD_NONE)
        return no_owner;
    return (tld_span){.network = builder->profile->layers.at[layer].network,
                      .inference = inference,
                      .layer = layer};
}

/* The network, inference and layer that the children of a node belong to. */
static tld_span owner_of_children(const struct builder *builder, const tld_node *node)
{
    tld_span span = no_owner;
    switch (node->kind) {
    case TLD_WORD_NETWORK:
        span.network = node->item;
        return span;
    case TLD_WORD_INFERENCE:
        return builder->profile->inferences.at[node->item].span;
    case TLD_WORD_LAYER:
        return owned_by_layer(builder, node->item, TLD_NONE);
    case TLD_WORD_WORKLOAD:
        return owned_by_layer(builder, builder->graph->nodes.at[node->parent].item, TLD_NONE);
    case TLD_WORD_EXECUTION:
        return owner_of_execution(builder, node);
    default:
        return tld_is_region(node) ? owned_by_layer(builder, node->item, node->inference)
                                   : no_owner;
    }
}

/* A region with no start or end only groups others, and gets a row with no spans. */
static tld_status add_region(struct builder *builder, tld_node *node)
{
    tld_span span = owner_of_children(builder, &builder->graph->nodes.at[node->parent]);
    const char *name = tld_graph_text(builder->graph, node->name);
    if (span.network == TLD_NONE)
        TLD_TRY(tld_profile_add_region_group(builder->profile, &span.network));
    TLD_TRY(tld_profile_add_region(builder->profile, span.network, span.layer,
                                   name ? name : TLD_UNNAMED, &span.layer));
    node->item = span.layer;
    node->inference = span.inference;
    return node->flags & (TLD_NODE_STARTED | TLD_NODE_ENDED) ? add_span(builder, node, span)
                                                             : TLD_OK;
}

/* Adds a region that has a start or an end, after the regions above it. */
static tld_status add_region_path(struct builder *builder, tld_node_id id)
{
    tld_node *nodes = builder->graph->nodes.at;
    if (!(nodes[id].flags & (TLD_NODE_STARTED | TLD_NODE_ENDED)))
        return TLD_OK;

    /* The input may nest regions deeply or in a cycle, so do not recurse, and visit each once. */
    builder->ancestors.count = 0;
    for (; tld_is_region(&nodes[id]) && !(nodes[id].flags & TLD_NODE_VISITED);
         id = nodes[id].parent) {
        nodes[id].flags |= TLD_NODE_VISITED;
        if (!TLD_APPEND(builder->ancestors, id))
            return TLD_E_MEMORY;
    }
    while (builder->ancestors.count > 0)
        TLD_TRY(add_region(builder, &nodes[builder->ancestors.at[--builder->ancestors.count]]));
    return TLD_OK;
}

/* Each kind needs those before it, and is numbered in order of appearance. */
static tld_status add_all(struct builder *builder)
{
    const tld_graph *graph = builder->graph;
    const tld_node_id *ids = graph->structure.at;
    tld_node *nodes = graph->nodes.at;
    for (size_t i = 0; i < graph->structure.count; i++)
        if (nodes[ids[i]].kind == TLD_WORD_NETWORK)
            TLD_TRY(add_network(builder, &nodes[ids[i]]));
    for (size_t i = 0; i < graph->structure.count; i++)
        if (nodes[ids[i]].kind == TLD_WORD_LAYER)
            TLD_TRY(add_layer(builder, &nodes[ids[i]]));
    for (size_t i = 0; i < graph->structure.count; i++)
        if (nodes[ids[i]].kind == TLD_WORD_INFERENCE)
            TLD_TRY(add_inference(builder, &nodes[ids[i]]));
    TLD_TRY(tld_name_roles(builder->profile, graph));

    for (tld_node_id id = 1; id < graph->nodes.count; id++) {
        if (nodes[id].kind == TLD_WORD_EXECUTION)
            TLD_TRY(add_execution(builder, &nodes[id]));
        else if (nodes[id].kind == TLD_WORD_WORKLOAD)
            TLD_TRY(add_workload(builder, &nodes[id]));
        else if (tld_is_region(&nodes[id]))
            TLD_TRY(add_region_path(builder, id));
    }
    return TLD_OK;
}

static tld_status judge(tld_graph *graph)
{
    TLD_TRY(tld_graph_resolve(graph));
    TLD_TRY(tld_attribute_workloads(graph));
    TLD_TRY(tld_judge_inferences(graph));
    return tld_judge_descriptions(graph);
}

/* A network that has not run may be in the middle of its description. */
static void hide_idle_layers(const tld_graph *graph)
{
    for (size_t i = 0; i < graph->structure.count; i++) {
        tld_node *node = &graph->nodes.at[graph->structure.at[i]];
        const tld_node *network = &graph->nodes.at[node->parent];
        if (node->kind == TLD_WORD_LAYER &&
            !(network->kind == TLD_WORD_NETWORK && tld_history_of(graph, network)->has_run)) {
            node->kind = TLD_WORD_OTHER;
            node->name = 0;
        }
    }
}

static tld_status add_nodes(tld_filling *filling, tld_graph *graph)
{
    struct builder builder = {graph, filling, filling->profile, .last_thread_id = TLD_NONE};
    const tld_status status = add_all(&builder);
    free(builder.ancestors.at);
    return status;
}

tld_status tld_populate_part(tld_filling *filling, tld_graph *graph)
{
    TLD_TRY(judge(graph));
    hide_idle_layers(graph);
    return add_nodes(filling, graph);
}

tld_status tld_populate(tld_filling *filling, tld_graph *graph)
{
    TLD_TRY(judge(graph));
    tld_guid_map_free(&graph->node_by_guid);
    TLD_TRY(add_nodes(filling, graph));
    TLD_TRY(add_connections(filling->profile, graph));
    TLD_TRY(tld_describe_layers(filling->profile, graph, &filling->layer_by_guid));
    return tld_report_tallies(&filling->tallies, graph, filling->profile);
}

void tld_filling_free(tld_filling *filling)
{
    tld_map_free(&filling->network_by_guid);
    tld_map_free(&filling->layer_by_guid);
    tld_tallies_free(&filling->tallies);
}
