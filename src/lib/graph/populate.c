/* Adds the networks, layers, inferences and spans of a stream's graph to a profile. */

#include <inttypes.h>
#include <stdlib.h>

#include "graph/graph.h"
#include "profile/store.h"

/* How often one kind of problem occurs, and where it first does. */
struct tally {
    uint64_t count;
    uint64_t offset;
};

struct builder {
    tld_graph *graph;
    tld_profile *profile;
    tld_id stray_network; /* for whatever names no network at all, or TLD_NONE */
    uint32_t last_thread; /* packed */
    tld_id last_thread_id;
    TLD_ARRAY(tld_node_id) ancestors; /* of the region being added */
    struct tally unfinished_inferences, unfinished_spans, backwards, without_network;
};

static const tld_span no_owner = {.network = TLD_NONE, .inference = TLD_NONE, .layer = TLD_NONE};

static tld_node *node_of(const struct builder *builder, tld_node_id id)
{
    return &builder->graph->nodes.at[id];
}

static void count_problem(struct tally *tally, const tld_node *node)
{
    if (tally->count++ == 0)
        tally->offset = tld_node_offset(node);
}

/* A network that was never declared still gets a number, so that its time is not dropped. */
static tld_status find_network(struct builder *builder, tld_node_id id, tld_id *network)
{
    tld_node *node = node_of(builder, id);
    const bool own =
        id && (node->kind == TLD_WORD_NETWORK || (node->kind == TLD_WORD_UNKNOWN && !node->name));
    tld_id *kept = own ? &node->item : &builder->stray_network;
    if (*kept == TLD_NONE)
        TLD_TRY(tld_profile_add_network(builder->profile, kept));
    *network = *kept;
    return TLD_OK;
}

static tld_status add_layer(struct builder *builder, tld_node *node)
{
    const char *name = tld_graph_text(builder->graph, node->name);
    tld_id network;
    TLD_TRY(find_network(builder, node->parent, &network));
    return tld_profile_add_layer(builder->profile, network, name ? name : TLD_UNNAMED,
                                 tld_graph_text(builder->graph, node->backend), &node->item);
}

static tld_status add_connections(const struct builder *builder)
{
    const tld_layer *layers = builder->profile->layers.at;
    for (size_t i = 0; i < builder->graph->links.count; i++) {
        const tld_link *link = &builder->graph->links.at[i];
        const tld_node *from = node_of(builder, link->head);
        const tld_node *to = node_of(builder, link->tail);
        const bool connects = link->role == TLD_WORD_CONNECTION || link->role == TLD_WORD_UNKNOWN;
        if (connects && to->kind == TLD_WORD_LAYER &&
            layers[from->item].network == layers[to->item].network)
            TLD_TRY(tld_profile_connect(builder->profile, from->item, to->item));
    }
    return TLD_OK;
}

static bool is_finished(const tld_node *node)
{
    return node->flags & TLD_NODE_STARTED && node->flags & TLD_NODE_ENDED &&
           node->end >= node->start;
}

static void count_unfinished(struct builder *builder, struct tally *tally, const tld_node *node)
{
    const bool both = node->flags & TLD_NODE_STARTED && node->flags & TLD_NODE_ENDED;
    count_problem(both ? &builder->backwards : tally, node);
}

/* Sets a span's times, GUID and thread from its node. */
TLD_INLINE tld_status fill_span(struct builder *builder, const tld_node *node, tld_span *span)
{
    const tld_packer *ids = &builder->graph->ids;
    span->start = node->flags & TLD_NODE_STARTED ? node->start : node->end;
    span->duration = is_finished(node) ? node->end - node->start : 0;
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

static tld_status add_inference(struct builder *builder, tld_node *node)
{
    tld_span span = {0};
    TLD_TRY(find_network(builder, node->origin, &span.network));
    TLD_TRY(fill_span(builder, node, &span));
    if (node_of(builder, node->origin)->kind != TLD_WORD_NETWORK)
        count_problem(&builder->without_network, node);
    if (!is_finished(node))
        count_unfinished(builder, &builder->unfinished_inferences, node);
    return tld_profile_add_inference(builder->profile, &span, is_finished(node), &node->item);
}

/* Adds a node as a span of the network, inference and layer in `span`, if it is finished. */
static tld_status add_span(struct builder *builder, const tld_node *node, tld_span span)
{
    if (is_finished(node)) {
        TLD_TRY(fill_span(builder, node, &span));
        return tld_profile_add_span(builder->profile, &span);
    }
    count_unfinished(builder, &builder->unfinished_spans, node);
    return tld_profile_add_unfinished(builder->profile, span.network);
}

/* The network, inference and layer of an execution; each is TLD_NONE if nothing says. */
static tld_span owner_of_execution(const struct builder *builder, const tld_node *execution)
{
    const tld_profile *profile = builder->profile;
    const tld_node *inference = node_of(builder, execution->parent);
    const tld_node *workload = node_of(builder, execution->origin);
    tld_span span = no_owner;
    if (workload->kind == TLD_WORD_WORKLOAD && workload->parent) {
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

static const char *why_unattributed(const struct builder *builder, const tld_node *execution,
                                    tld_id network)
{
    const tld_node *workload = node_of(builder, execution->origin);
    if (workload->flags & TLD_NODE_AMBIGUOUS)
        return "the network was reported only by an activation, whose workloads and layers differ "
               "in number; record from before the network is loaded";
    if (builder->profile->networks.at[network].layer_count == 0)
        return "the network was never declared; record from before it is loaded";
    if (workload->kind != TLD_WORD_WORKLOAD)
        return "a workload was never declared, as happens with an exported output";
    return "a workload belongs to no declared layer";
}

static tld_status add_execution(struct builder *builder, const tld_node *node)
{
    tld_span span = owner_of_execution(builder, node);
    if (span.network == TLD_NONE) {
        count_problem(&builder->without_network, node);
        TLD_TRY(find_network(builder, 0, &span.network));
    }
    if (span.layer == TLD_NONE && is_finished(node))
        TLD_TRY(tld_profile_explain_unattributed(builder->profile, span.network,
                                                 why_unattributed(builder, node, span.network)));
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

/* Arm NN declares a layer and then names it, so a load that fails leaves a bare entity behind. */
static tld_status report_half_declared(const struct builder *builder)
{
    const tld_problem_sink sink = tld_problem_sink_of(builder->profile);
    bool any_idle = false;
    for (size_t i = 0; i < builder->profile->networks.count; i++)
        any_idle |= builder->profile->networks.at[i].inference_count == 0;
    const tld_network *idle = NULL; /* the network being declared, if it never ran */
    for (tld_node_id id = 1; any_idle && id < builder->graph->nodes.count; id++) {
        const tld_node *node = node_of(builder, id);
        const tld_network *network =
            node->kind == TLD_WORD_NETWORK ? &builder->profile->networks.at[node->item] : NULL;
        if (network)
            idle = network->inference_count == 0 ? network : NULL;
        if (!idle || (network ? network->layer_count > 0 : node->flags & TLD_NODE_DESCRIBED))
            continue;
        TLD_TRY(tld_report(
            &sink, TLD_RULE_HALF_DECLARED, tld_node_offset(node),
            "network %u is only half declared and never ran, so loading it probably failed; "
            "check what LoadNetwork returned, and for a layer name too long for a packet",
            (unsigned)idle->number));
        idle = NULL;
    }
    return TLD_OK;
}

static tld_status report_tallies(const struct builder *builder)
{
    const struct {
        const struct tally *tally;
        tld_rule rule;
        const char *noun;
        const char *rest;
    } kinds[] = {
        {&builder->without_network, TLD_RULE_NO_NETWORK, "execution",
         "of an inference or workload with no network: it was probably loaded before the recorder "
         "acknowledged; start the recorder first"},
        {&builder->backwards, TLD_RULE_END_BEFORE_START, "span",
         "with an end before its start, left out: the capture is corrupt or mixes two clocks; "
         "record it again"},
        {&builder->unfinished_inferences, TLD_RULE_UNFINISHED_INFERENCE, "unfinished inference",
         "left out: the application was probably killed, or packets were lost; let it destroy its "
         "runtime"},
        {&builder->unfinished_spans, TLD_RULE_UNFINISHED_SPAN, "unfinished span",
         "left out: a start or an end is missing, so the capture probably ends early or has lost "
         "packets"},
    };
    const tld_problem_sink sink = tld_problem_sink_of(builder->profile);
    for (size_t i = 0; i < TLD_COUNT(kinds); i++) {
        const struct tally *tally = kinds[i].tally;
        if (tally->count > 0)
            TLD_TRY(tld_report(&sink, kinds[i].rule, tally->offset, "%" PRIu64 " %s%s %s",
                               tally->count, kinds[i].noun, tld_plural(tally->count),
                               kinds[i].rest));
    }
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
            TLD_TRY(tld_profile_add_network(builder->profile, &nodes[ids[i]].item));
    for (size_t i = 0; i < graph->structure.count; i++)
        if (nodes[ids[i]].kind == TLD_WORD_LAYER)
            TLD_TRY(add_layer(builder, &nodes[ids[i]]));
    for (size_t i = 0; i < graph->structure.count; i++)
        if (nodes[ids[i]].kind == TLD_WORD_INFERENCE)
            TLD_TRY(add_inference(builder, &nodes[ids[i]]));
    TLD_TRY(add_connections(builder));

    for (tld_node_id id = 1; id < graph->nodes.count; id++) {
        if (nodes[id].kind == TLD_WORD_EXECUTION)
            TLD_TRY(add_execution(builder, &nodes[id]));
        else if (tld_is_region(&nodes[id]))
            TLD_TRY(add_region_path(builder, id));
    }
    TLD_TRY(report_half_declared(builder));
    return report_tallies(builder);
}

tld_status tld_populate(tld_profile *profile, tld_graph *graph)
{
    TLD_TRY(tld_graph_resolve(graph));
    TLD_TRY(tld_attribute_workloads(graph));
    struct builder builder = {graph, profile, .stray_network = TLD_NONE,
                              .last_thread_id = TLD_NONE};
    const tld_status status = add_all(&builder);
    free(builder.ancestors.at);
    return status;
}
