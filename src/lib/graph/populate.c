#include "graph/populate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "graph/attribution.h"

static tld_node *node_of(const tld_placer *placer, tld_node_id id)
{
    return &placer->graph->nodes.at[id];
}

static void note(tld_finding *finding, const tld_node *node)
{
    if (finding->count++ == 0)
        finding->offset = tld_node_offset(node);
}

/* A network that was never declared still gets a number, so that its time is not dropped. */
static tld_status place_network(tld_placer *placer, tld_node_id id, tld_id *network)
{
    tld_node *node = node_of(placer, id);
    const bool own =
        id && (node->kind == TLD_WORD_NETWORK || (node->kind == TLD_WORD_UNKNOWN && !node->name));
    tld_id *kept = own ? &node->item : &placer->stray_network;
    if (*kept == TLD_NONE)
        TLD_TRY(tld_profile_add_network(placer->profile, kept));
    *network = *kept;
    return TLD_OK;
}

static tld_status place_layer(tld_placer *placer, tld_node *node)
{
    const char *name = tld_graph_text(placer->graph, node->name);
    tld_id network;
    TLD_TRY(place_network(placer, node->parent, &network));
    return tld_profile_add_layer(placer->profile, network, name ? name : TLD_UNNAMED,
                                 tld_graph_text(placer->graph, node->backend), &node->item);
}

static tld_status place_connections(const tld_placer *placer)
{
    const tld_layer *layers = placer->profile->layers.at;
    for (size_t i = 0; i < placer->graph->links.count; i++) {
        const tld_link *link = &placer->graph->links.at[i];
        const tld_node *from = node_of(placer, link->head);
        const tld_node *to = node_of(placer, link->tail);
        const bool connects = link->role == TLD_WORD_CONNECTION || link->role == TLD_WORD_UNKNOWN;
        if (connects && to->kind == TLD_WORD_LAYER &&
            layers[from->item].network == layers[to->item].network)
            TLD_TRY(tld_profile_connect(placer->profile, from->item, to->item));
    }
    return TLD_OK;
}

static bool is_finished(const tld_node *node)
{
    return node->flags & TLD_NODE_STARTED && node->flags & TLD_NODE_ENDED &&
           node->end >= node->start;
}

static void note_unfinished(tld_placer *placer, tld_finding *finding, const tld_node *node)
{
    const bool both = node->flags & TLD_NODE_STARTED && node->flags & TLD_NODE_ENDED;
    note(both ? &placer->backwards : finding, node);
}

/* Fills in what the node itself knows of a span. */
TLD_INLINE tld_status describe(tld_placer *placer, const tld_node *node, tld_span *span)
{
    const tld_packer *ids = &placer->graph->ids;
    span->start = node->flags & TLD_NODE_STARTED ? node->start : node->end;
    span->duration = is_finished(node) ? node->end - node->start : 0;
    span->guid = tld_unpack(ids, node->guid);
    span->thread = TLD_NONE;
    if (!(node->flags & TLD_NODE_STARTED))
        return TLD_OK;
    if (placer->last_thread_id == TLD_NONE || placer->last_thread != node->thread)
        TLD_TRY(tld_profile_add_thread(placer->profile, tld_unpack(ids, node->thread),
                                       &placer->last_thread_id));
    placer->last_thread = node->thread;
    span->thread = placer->last_thread_id;
    return TLD_OK;
}

static tld_status place_inference(tld_placer *placer, tld_node *node)
{
    tld_span span = {0};
    TLD_TRY(place_network(placer, node->origin, &span.network));
    TLD_TRY(describe(placer, node, &span));
    if (node_of(placer, node->origin)->kind != TLD_WORD_NETWORK)
        note(&placer->without_network, node);
    if (!is_finished(node))
        note_unfinished(placer, &placer->unfinished_inferences, node);
    return tld_profile_add_inference(placer->profile, &span, is_finished(node), &node->item);
}

tld_status tld_place_span(tld_placer *placer, const tld_node *node, tld_span place)
{
    if (is_finished(node)) {
        TLD_TRY(describe(placer, node, &place));
        return tld_profile_add_span(placer->profile, &place);
    }
    note_unfinished(placer, &placer->unfinished_spans, node);
    return tld_profile_add_unfinished(placer->profile, place.network);
}

tld_span tld_execution_place(const tld_placer *placer, const tld_node *execution)
{
    const tld_profile *profile = placer->profile;
    const tld_node *inference = node_of(placer, execution->parent);
    const tld_node *workload = node_of(placer, execution->origin);
    tld_span place = {.network = TLD_NONE, .inference = TLD_NONE, .layer = TLD_NONE};
    if (workload->kind == TLD_WORD_WORKLOAD && workload->parent) {
        place.layer = node_of(placer, workload->parent)->item;
        place.network = profile->layers.at[place.layer].network;
    }
    if (inference->kind == TLD_WORD_INFERENCE) {
        const tld_id network = profile->inferences.at[inference->item].span.network;
        if (place.network == TLD_NONE || place.network == network) {
            place.inference = inference->item;
            place.network = network;
        }
    }
    return place;
}

static const char *why_unattributed(const tld_placer *placer, const tld_node *execution,
                                    tld_id network)
{
    const tld_node *workload = node_of(placer, execution->origin);
    if (workload->flags & TLD_NODE_AMBIGUOUS)
        return "the network was reported only by an activation, whose workloads and layers differ "
               "in number; record from before the network is loaded";
    if (placer->profile->networks.at[network].layer_count == 0)
        return "the network was never declared; record from before it is loaded";
    if (workload->kind != TLD_WORD_WORKLOAD)
        return "a workload was never declared, as happens with an exported output";
    return "a workload belongs to no declared layer";
}

static tld_status place_execution(tld_placer *placer, const tld_node *node)
{
    tld_span place = tld_execution_place(placer, node);
    if (place.network == TLD_NONE) {
        note(&placer->without_network, node);
        TLD_TRY(place_network(placer, 0, &place.network));
    }
    if (place.layer == TLD_NONE && is_finished(node))
        TLD_TRY(tld_profile_explain_unattributed(placer->profile, place.network,
                                                 why_unattributed(placer, node, place.network)));
    return tld_place_span(placer, node, place);
}

/* Arm NN declares a layer and then names it, so a load that fails leaves a bare entity behind. */
static tld_status report_half_declared(const tld_placer *placer)
{
    const tld_problem_sink sink = tld_problem_sink_of(placer->profile);
    bool any_idle = false;
    for (size_t i = 0; i < placer->profile->networks.count; i++)
        any_idle |= placer->profile->networks.at[i].inference_count == 0;
    const tld_network *idle = NULL; /* the network being declared, if it never ran */
    for (tld_node_id id = 1; any_idle && id < placer->graph->nodes.count; id++) {
        const tld_node *node = node_of(placer, id);
        const tld_network *network =
            node->kind == TLD_WORD_NETWORK ? &placer->profile->networks.at[node->item] : NULL;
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

static tld_status report_findings(const tld_placer *placer)
{
    const struct {
        const tld_finding *finding;
        tld_rule rule;
        const char *noun;
        const char *rest;
    } kinds[] = {
        {&placer->without_network, TLD_RULE_NO_NETWORK, "execution",
         "of an inference or workload with no network: it was probably loaded before the recorder "
         "acknowledged; start the recorder first"},
        {&placer->backwards, TLD_RULE_END_BEFORE_START, "span",
         "with an end before its start, left out: the capture is corrupt or mixes two clocks; "
         "record it again"},
        {&placer->unfinished_inferences, TLD_RULE_UNFINISHED_INFERENCE, "unfinished inference",
         "left out: the application was probably killed, or packets were lost; let it destroy its "
         "runtime"},
        {&placer->unfinished_spans, TLD_RULE_UNFINISHED_SPAN, "unfinished span",
         "left out: a start or an end is missing, so the capture probably ends early or has lost "
         "packets"},
    };
    const tld_problem_sink sink = tld_problem_sink_of(placer->profile);
    for (size_t i = 0; i < TLD_COUNT(kinds); i++) {
        const tld_finding *finding = kinds[i].finding;
        if (finding->count > 0)
            TLD_TRY(tld_report(&sink, kinds[i].rule, finding->offset, "%" PRIu64 " %s%s %s",
                               finding->count, kinds[i].noun, tld_plural(finding->count),
                               kinds[i].rest));
    }
    return TLD_OK;
}

static tld_status place_node(tld_placer *placer, tld_node_id id)
{
    tld_node *node = node_of(placer, id);
    switch (node->kind) {
    case TLD_WORD_NETWORK:
        return place_network(placer, id, &node->item);
    case TLD_WORD_LAYER:
        return place_layer(placer, node);
    case TLD_WORD_INFERENCE:
        return place_inference(placer, node);
    case TLD_WORD_EXECUTION:
        return place_execution(placer, node);
    default:
        return tld_place_region(placer, id);
    }
}

/* Each kind needs those before it, and is numbered in order of appearance. */
static tld_status place_all(tld_placer *placer)
{
    static const tld_word kinds[] = {TLD_WORD_NETWORK, TLD_WORD_LAYER, TLD_WORD_INFERENCE};
    const tld_graph *graph = placer->graph;
    for (size_t i = 0; i < TLD_COUNT(kinds); i++)
        for (size_t j = 0; j < graph->structure.count; j++)
            if (node_of(placer, graph->structure.at[j])->kind == kinds[i])
                TLD_TRY(place_node(placer, graph->structure.at[j]));
    TLD_TRY(place_connections(placer));

    for (tld_node_id id = 1; id < graph->nodes.count; id++)
        if (node_of(placer, id)->kind == TLD_WORD_EXECUTION || tld_is_region(node_of(placer, id)))
            TLD_TRY(place_node(placer, id));
    TLD_TRY(report_half_declared(placer));
    return report_findings(placer);
}

tld_status tld_place_graph(tld_graph *graph, tld_profile *profile)
{
    TLD_TRY(tld_graph_settle(graph));
    TLD_TRY(tld_attribute_workloads(graph));
    tld_placer placer = {graph, profile, .stray_network = TLD_NONE, .last_thread_id = TLD_NONE};
    const tld_status status = place_all(&placer);
    free(placer.path.at);
    return status;
}
