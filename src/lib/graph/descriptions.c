/*
 * Tells whether each network was described to its end, and which layers its undeclared workloads
 * belong to. Both follow from how Arm NN describes a network: in the order of execution, ending
 * with the outputs, which alone are fed and have no workload. An output gets a workload for each
 * inference, and those run last, in the same order. If it is exported, they are never declared.
 */
#include "graph/graph.h"

#include <stdlib.h>

/*
 * While this file works, a network's `item` is the index of one of these, and an inference's counts
 * its executions from the last.
 */
struct description {
    tld_node_id last_layer;
    TLD_ARRAY(tld_node_id) outputs;
    size_t inferences;
    size_t end_outside;   /* how many of those end with a workload of an undeclared layer */
    size_t run_further;   /* how many run one more undeclared workload than it has outputs */
    bool ran_before;      /* in an earlier instalment */
    bool runs_to_output;  /* one that is finished ends with a workload of a known layer */
    bool is_torn;         /* it ends with part of a layer or of a workload */
    bool has_loose_end;   /* a constant feeds nothing */
    bool runs_undeclared; /* it runs undeclared workloads, and not as outputs */
};

struct judge {
    tld_graph *graph;
    tld_node *nodes;
    TLD_ARRAY(struct description) descriptions; /* the first stands for no network */
};

static struct description *description_of(const struct judge *judge, tld_node_id network)
{
    const tld_node *node = &judge->nodes[network];
    return &judge->descriptions.at[node->kind == TLD_WORD_NETWORK ? node->item : 0];
}

/* Arm NN makes the layers first, and so gives them lower GUIDs than their network. */
static bool is_older(const struct judge *judge, const tld_node *layer, const tld_node *network)
{
    return tld_node_guid(judge->graph, layer) < tld_node_guid(judge->graph, network);
}

/* Whether a node that comes in a network's description is the beginning of something. */
static bool is_stub(const struct judge *judge, const tld_node *node, const tld_node *network)
{
    if (node->kind == TLD_WORD_LAYER || node->kind == TLD_WORD_WORKLOAD)
        return !node->parent && !(node->flags & TLD_NODE_AMBIGUOUS);
    /* A layer is named before it has a type. */
    return node->kind == TLD_WORD_UNKNOWN &&
           (!node->flags || (node->flags == TLD_NODE_DESCRIBED && is_older(judge, node, network)));
}

/* Whether any follow its last whole layer, ahead of the next network or inference. */
static bool find_stubs(const struct judge *judge, tld_node_id network)
{
    uint64_t *end = &tld_history_of(judge->graph, &judge->nodes[network])->described_until;
    bool found = false;
    for (tld_node_id id = network + 1; id < judge->graph->mentioned; id++) {
        tld_node *node = &judge->nodes[id];
        if (node->kind == TLD_WORD_NETWORK || node->kind == TLD_WORD_INFERENCE) {
            *end = *end ? *end : tld_node_offset(node);
            break;
        }
        if (*end && tld_node_offset(node) > *end)
            break; /* an earlier instalment took that inference */
        if (is_stub(judge, node, &judge->nodes[network]))
            found = true;
        else if (node->kind == TLD_WORD_LAYER)
            found = false;
        if (node->kind == TLD_WORD_LAYER && !node->parent)
            node->parent = network;
    }
    return found;
}

static tld_status survey_networks(struct judge *judge)
{
    const tld_graph *graph = judge->graph;
    for (size_t i = 0; i < graph->structure.count; i++) {
        const tld_node_id id = graph->structure.at[i];
        if (judge->nodes[id].kind != TLD_WORD_NETWORK)
            continue;
        judge->nodes[id].item = (tld_id)judge->descriptions.count;
        const struct description description = {
            .ran_before = tld_history_of(graph, &judge->nodes[id])->has_run,
            .is_torn = find_stubs(judge, id)};
        if (!TLD_APPEND(judge->descriptions, description))
            return TLD_E_MEMORY;
    }
    for (size_t i = 0; i < graph->structure.count; i++) {
        tld_node *node = &judge->nodes[graph->structure.at[i]];
        if (node->kind == TLD_WORD_LAYER)
            description_of(judge, node->parent)->last_layer = graph->structure.at[i];
        if (node->kind == TLD_WORD_INFERENCE) {
            description_of(judge, node->origin)->inferences++;
            node->item = 0;
        }
    }
    return TLD_OK;
}

/* The workloads of inputs and outputs come later than those of the description. */
static void survey_links(const struct judge *judge)
{
    for (size_t i = 0; i < judge->graph->links.count; i++) {
        const tld_link *link = &judge->graph->links.at[i];
        tld_node *head = &judge->nodes[link->head];
        tld_node *tail = &judge->nodes[link->tail];
        if (head->kind != TLD_WORD_LAYER)
            continue;
        if (tail->kind == TLD_WORD_LAYER) {
            head->flags |= TLD_NODE_FEEDS;
            tail->flags |= TLD_NODE_IS_FED;
        } else if (tail->flags & TLD_NODE_AMBIGUOUS ||
                   link->tail <= description_of(judge, head->parent)->last_layer + 1) {
            head->flags |= TLD_NODE_COMPUTES;
        }
    }
}

static unsigned role_of(const tld_node *layer)
{
    return layer->flags & (TLD_NODE_FEEDS | TLD_NODE_IS_FED | TLD_NODE_COMPUTES);
}

static tld_status survey_layers(const struct judge *judge)
{
    for (size_t i = 0; i < judge->graph->structure.count; i++) {
        const tld_node_id id = judge->graph->structure.at[i];
        const tld_node *layer = &judge->nodes[id];
        if (layer->kind != TLD_WORD_LAYER)
            continue;
        struct description *description = description_of(judge, layer->parent);
        description->has_loose_end |= role_of(layer) == TLD_NODE_COMPUTES;
        if (role_of(layer) == TLD_NODE_IS_FED && !TLD_APPEND(description->outputs, id))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

/* A declaration that was lost has used up GUIDs, and is lost in some inferences only. */
static bool is_exported(const struct judge *judge, const struct description *description,
                        const tld_node *workload, tld_node_id output)
{
    const tld_guid next = tld_node_guid(judge->graph, workload) + 1;
    return tld_guid_map_get(&judge->graph->node_by_guid, next) ||
           ((description->inferences > 1 || description->ran_before) &&
            !judge->nodes[output].backend);
}

static void survey_execution(const struct judge *judge, const tld_node *execution,
                             tld_node *inference)
{
    struct description *description = description_of(judge, inference->origin);
    tld_node *workload = &judge->nodes[execution->origin];
    const size_t from_end = inference->item++;
    const bool is_whole =
        tld_node_is_finished(inference) && !(inference->flags & TLD_NODE_ASYNCHRONOUS);
    if (execution->origin < judge->graph->mentioned) {
        description->runs_to_output |= from_end == 0 && is_whole && workload->parent;
        description->end_outside += from_end == 0 && workload->kind == TLD_WORD_WORKLOAD &&
                                    !workload->parent && !(workload->flags & TLD_NODE_AMBIGUOUS);
        return;
    }
    if (from_end >= description->outputs.count) {
        description->runs_undeclared |= from_end > 0;
        description->run_further += from_end > 0 && from_end == description->outputs.count;
        return;
    }
    const tld_node_id output = description->outputs.at[description->outputs.count - 1 - from_end];
    if (!is_exported(judge, description, workload, output))
        return;
    workload->flags |= TLD_NODE_EXPORTED;
    if (is_whole) {
        workload->kind = TLD_WORD_WORKLOAD;
        workload->parent = output;
    }
}

static void survey_executions(const struct judge *judge)
{
    for (size_t id = judge->graph->mentioned; id-- > 1;) {
        const tld_node *node = &judge->nodes[id];
        if (node->kind == TLD_WORD_EXECUTION &&
            judge->nodes[node->parent].kind == TLD_WORD_INFERENCE)
            survey_execution(judge, node, &judge->nodes[node->parent]);
    }
}

static bool stops_part_way(const struct judge *judge, tld_node_id network)
{
    const struct description *description = description_of(judge, network);
    const tld_node *last = &judge->nodes[description->last_layer];
    const bool ends_well = role_of(last) == TLD_NODE_IS_FED && !description->has_loose_end;
    /* A writer other than Arm NN may end a network with any layer. */
    if (description->inferences == 0)
        return !description->last_layer || description->is_torn ||
               (!ends_well && is_older(judge, last, &judge->nodes[network]));
    if (description->runs_to_output)
        return false;
    return (!ends_well && (description->is_torn || description->runs_undeclared)) ||
           description->end_outside == description->inferences ||
           description->run_further == description->inferences;
}

/* Inferences tell more than a description alone, so what they have shown stands. */
static bool is_half_declared(const struct judge *judge, tld_node_id network)
{
    tld_network_history *history = tld_history_of(judge->graph, &judge->nodes[network]);
    if (description_of(judge, network)->inferences > 0) {
        history->has_run = true;
        history->is_whole |= !stops_part_way(judge, network);
    }
    return history->has_run ? !history->is_whole : stops_part_way(judge, network);
}

static bool is_in_half_declared(const struct judge *judge, const tld_node *node)
{
    return node->kind == TLD_WORD_WORKLOAD &&
           judge->nodes[judge->nodes[node->parent].parent].flags & TLD_NODE_HALF_DECLARED;
}

/*
 * Pairing by order needs all the layers. And if an activation stopped in its first layer, that
 * layer seems to own every workload.
 */
static void take_back_guesses(const struct judge *judge)
{
    tld_node *nodes = judge->nodes;
    for (size_t id = 2; id < judge->graph->mentioned; id++) {
        if (is_in_half_declared(judge, &nodes[id]) && nodes[id - 1].kind == TLD_WORD_WORKLOAD &&
            nodes[id - 1].parent == nodes[id].parent) {
            nodes[id - 1].flags |= TLD_NODE_AMBIGUOUS;
            nodes[id].flags |= TLD_NODE_AMBIGUOUS;
        }
    }
    for (size_t id = 1; id < judge->graph->nodes.count; id++)
        if (nodes[id].flags & (TLD_NODE_AMBIGUOUS | TLD_NODE_EXPORTED) &&
            is_in_half_declared(judge, &nodes[id]))
            nodes[id].parent = 0;
}

static tld_status judge_all(struct judge *judge)
{
    const tld_graph *graph = judge->graph;
    if (!TLD_APPEND(judge->descriptions, (struct description){0}))
        return TLD_E_MEMORY;
    TLD_TRY(survey_networks(judge));
    survey_links(judge);
    TLD_TRY(survey_layers(judge));
    if (graph->nodes.count > graph->mentioned)
        survey_executions(judge);

    bool any = false;
    for (size_t i = 0; i < graph->structure.count; i++) {
        const tld_node_id id = graph->structure.at[i];
        if (judge->nodes[id].kind == TLD_WORD_NETWORK && is_half_declared(judge, id)) {
            judge->nodes[id].flags |= TLD_NODE_HALF_DECLARED;
            any = true;
        }
    }
    if (any)
        take_back_guesses(judge);
    return TLD_OK;
}

tld_status tld_judge_descriptions(tld_graph *graph)
{
    struct judge judge = {graph, graph->nodes.at};
    const tld_status status = judge_all(&judge);
    for (size_t i = 0; i < judge.descriptions.count; i++)
        free(judge.descriptions.at[i].outputs.at);
    free(judge.descriptions.at);
    return status;
}
