/*
 * Tells how each inference went. Arm NN gives an end to all of these, so the end alone says little:
 *
 *   sound         start, whole executions, end
 *   failed        start, whole executions, the start of one more, and at once the end
 *   asynchronous  start, at once the end, and then only the executions that fill whole packets
 *   gapped        any of those, less some packets
 *
 * "At once" is what tells the second and the third from the last.
 */
#include "graph/graph.h"

#include <stdlib.h>

/* An execution takes 8 GUIDs, or 11 up to 20.05. */
enum {
    LONGEST_STEP = 16
};

/* While this file works, the `item` of a network or an inference is the index of one of these. */
struct facts {
    /* Of an inference. */
    tld_guid reached;    /* its latest execution's GUID, or its own */
    tld_node_id last;    /* that execution */
    uint32_t inner;      /* how many of its executions are not of an input or an output */
    uint32_t torn;       /* how many lack a start, an end or a workload */
    bool works_within;   /* some start before it ends */
    bool works_after;    /* some do not */
    bool sticks_out;     /* some spend time outside it */
    bool runs_backwards; /* some end before they start */
    bool skips_guids;    /* another thread took GUIDs meanwhile, or they were lost */
    bool ends_at_once;   /* nothing came between the latest start and its end */
    /* Of a network. */
    tld_node_id last_layer; /* the workloads of inputs and outputs are all declared after this */
    uint32_t inner_workloads;
    tld_network_history *history; /* its `most_inner` is that of any of its inferences */
    bool has_workloads;
};

struct judge {
    tld_graph *graph;
    tld_node *nodes;
    TLD_ARRAY(struct facts) facts; /* the first stands for any network that is not declared */
    tld_network_history undeclared;
    bool threaded;
};

static struct facts *facts_of(const struct judge *judge, tld_node_id id, tld_word kind)
{
    const tld_node *node = &judge->nodes[id];
    return &judge->facts.at[node->kind == kind ? node->item : 0];
}

static struct facts *network_of(const struct judge *judge, const tld_node *inference)
{
    return facts_of(judge, inference->origin, TLD_WORD_NETWORK);
}

static tld_status start_facts(struct judge *judge, tld_node *node)
{
    node->item = (tld_id)judge->facts.count;
    const struct facts facts = {
        .reached = tld_node_guid(judge->graph, node),
        .history = node->kind == TLD_WORD_NETWORK ? tld_history_of(judge->graph, node) : NULL};
    return TLD_APPEND(judge->facts, facts) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status survey_structure(struct judge *judge)
{
    const tld_graph *graph = judge->graph;
    const tld_node *first = NULL; /* inference */
    for (size_t i = 0; i < graph->structure.count; i++) {
        tld_node *node = &judge->nodes[graph->structure.at[i]];
        if (node->kind != TLD_WORD_LAYER)
            TLD_TRY(start_facts(judge, node));
        if (node->kind == TLD_WORD_INFERENCE && node->flags & TLD_NODE_STARTED) {
            first = first ? first : node;
            judge->threaded |= node->thread != first->thread;
        }
    }
    for (size_t i = 0; i < graph->structure.count; i++) {
        const tld_node *node = &judge->nodes[graph->structure.at[i]];
        if (node->kind == TLD_WORD_LAYER)
            facts_of(judge, node->parent, TLD_WORD_NETWORK)->last_layer = graph->structure.at[i];
    }
    judge->facts.at[0].has_workloads = true;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        if (judge->nodes[link->tail].kind == TLD_WORD_WORKLOAD)
            facts_of(judge, judge->nodes[link->head].parent, TLD_WORD_NETWORK)->has_workloads =
                true;
    }
    return TLD_OK;
}

/* An inference that lost its beginning is known by its executions, which also give its network. */
static tld_status recover_inference(struct judge *judge, const tld_node *execution)
{
    tld_node *parent = &judge->nodes[execution->parent];
    const tld_node *workload = &judge->nodes[execution->origin];
    if (!execution->parent || workload->kind != TLD_WORD_WORKLOAD || !workload->parent)
        return TLD_OK;
    if (parent->kind == TLD_WORD_UNKNOWN && !parent->name) {
        parent->kind = TLD_WORD_INFERENCE;
        TLD_TRY(start_facts(judge, parent));
        if (!TLD_APPEND(judge->graph->structure, execution->parent))
            return TLD_E_MEMORY;
    }
    const tld_node_id network = judge->nodes[workload->parent].parent;
    if (parent->kind == TLD_WORD_INFERENCE && judge->nodes[network].kind == TLD_WORD_NETWORK)
        parent->origin = network;
    return TLD_OK;
}

static bool is_torn(const tld_node *execution)
{
    return !tld_node_has(execution, TLD_NODE_STARTED | TLD_NODE_ENDED | TLD_NODE_HAS_ORIGIN);
}

static void reach(struct facts *facts, tld_guid guid)
{
    facts->skips_guids |= guid - facts->reached > LONGEST_STEP;
    facts->reached = guid;
}

/* Only for an execution that is not plainly inside its inference. */
static void survey_odd_execution(struct facts *facts, const tld_node *inference,
                                 const tld_node *execution)
{
    facts->torn += is_torn(execution);
    if (!(execution->flags & TLD_NODE_STARTED))
        return;
    const uint64_t end = execution->flags & TLD_NODE_ENDED ? execution->end : execution->start;
    const bool is_after = execution->start >= inference->end && end > inference->end;
    facts->works_after |= is_after;
    facts->works_within |= !is_after;
    facts->sticks_out |=
        end > execution->start && (execution->start < inference->start || end > inference->end);
    facts->runs_backwards |= end < execution->start;
}

static void survey_execution(const struct judge *judge, tld_node_id id)
{
    const tld_node *execution = &judge->nodes[id];
    const tld_node *inference = &judge->nodes[execution->parent];
    struct facts *facts = &judge->facts.at[inference->item];
    facts->last = id;
    facts->inner += execution->origin < network_of(judge, inference)->last_layer;
    reach(facts, tld_node_guid(judge->graph, execution));
    if (!is_torn(execution) && inference->start <= execution->start &&
        execution->start <= execution->end && execution->end <= inference->end)
        facts->works_within = true;
    else
        survey_odd_execution(facts, inference, execution);
}

static int compare_ids(const void *left, const void *right)
{
    return TLD_ORDER(*(const tld_node_id *)left, *(const tld_node_id *)right);
}

static tld_status survey_executions(struct judge *judge)
{
    tld_graph *graph = judge->graph;
    const size_t declared = graph->structure.count;
    for (tld_node_id id = 1; id < graph->mentioned; id++) {
        const tld_node *node = &judge->nodes[id];
        if (node->kind == TLD_WORD_WORKLOAD && node->parent) {
            struct facts *network =
                facts_of(judge, judge->nodes[node->parent].parent, TLD_WORD_NETWORK);
            network->inner_workloads += id < network->last_layer;
        }
        if (node->kind != TLD_WORD_EXECUTION)
            continue;
        const tld_node *parent = &judge->nodes[node->parent];
        if (parent->kind != TLD_WORD_INFERENCE ||
            judge->nodes[parent->origin].kind != TLD_WORD_NETWORK)
            TLD_TRY(recover_inference(judge, node));
        if (parent->kind == TLD_WORD_INFERENCE)
            survey_execution(judge, id);
    }
    if (graph->structure.count > declared)
        qsort(graph->structure.at, graph->structure.count, sizeof(tld_node_id), compare_ids);
    return TLD_OK;
}

/* A packet holds one thread's messages, whatever GUIDs the other threads take between them. */
static void survey_endings(const struct judge *judge)
{
    for (size_t i = 0; i < judge->graph->endings.count; i++) {
        const tld_ending *ending = &judge->graph->endings.at[i];
        struct facts *facts = facts_of(judge, ending->inference, TLD_WORD_INFERENCE);
        facts->ends_at_once = ending->next_in_count || (judge->threaded && ending->next_in_packet);
        reach(facts, ending->event);
    }
}

/* With no execution to go by, an inference is taken to be like the others of its network. */
static bool is_asynchronous(const struct facts *facts, const struct facts *network)
{
    return !facts->works_within && (facts->works_after || network->history->any_asynchronous ||
                                    (facts->ends_at_once && network->has_workloads));
}

static void compare_with_others(const struct judge *judge, const tld_node *inference)
{
    const struct facts *facts = &judge->facts.at[inference->item];
    const struct facts *network = network_of(judge, inference);
    network->history->any_asynchronous |= is_asynchronous(facts, network);
    network->history->most_inner = TLD_MAX(network->history->most_inner, facts->inner);
}

static unsigned judge_synchronous(const struct judge *judge, const struct facts *facts,
                                  const struct facts *network)
{
    const unsigned life = judge->nodes[facts->last].flags & (TLD_NODE_STARTED | TLD_NODE_ENDED);
    if (life == TLD_NODE_STARTED && facts->ends_at_once)
        return TLD_NODE_FAILED;
    /* A sound run can leave a workload out, and with several threads it always skips GUIDs. */
    const uint32_t expected =
        TLD_MAX(network->history->most_inner, judge->threaded ? 0 : network->inner_workloads);
    const bool is_short =
        facts->last ? facts->skips_guids && facts->inner < expected : network->has_workloads;
    if (facts->torn > 0 || is_short)
        return TLD_NODE_GAPPED;
    /* An execution that runs backwards is reported, and left out, by itself. */
    return facts->sticks_out && !facts->runs_backwards ? TLD_NODE_IMPOSSIBLE : 0;
}

static void give_verdict(const struct judge *judge, tld_node *inference)
{
    const struct facts *facts = &judge->facts.at[inference->item];
    const struct facts *network = network_of(judge, inference);
    if (!is_asynchronous(facts, network)) {
        inference->flags |= (uint16_t)judge_synchronous(judge, facts, network);
        return;
    }
    inference->flags |= TLD_NODE_ASYNCHRONOUS;
    if (facts->last && is_torn(&judge->nodes[facts->last]))
        judge->nodes[facts->last].flags |= TLD_NODE_ASYNCHRONOUS;
}

static tld_status judge_all(struct judge *judge)
{
    const tld_graph *graph = judge->graph;
    if (!TLD_APPEND(judge->facts, (struct facts){.history = &judge->undeclared}))
        return TLD_E_MEMORY;
    TLD_TRY(survey_structure(judge));
    TLD_TRY(survey_executions(judge));
    survey_endings(judge);
    for (size_t i = 0; i < graph->structure.count; i++) {
        const tld_node *node = &judge->nodes[graph->structure.at[i]];
        if (node->kind == TLD_WORD_INFERENCE && tld_node_is_timed(node))
            compare_with_others(judge, node);
    }
    for (size_t i = 0; i < graph->structure.count; i++) {
        tld_node *node = &judge->nodes[graph->structure.at[i]];
        if (node->kind == TLD_WORD_INFERENCE && tld_node_is_timed(node))
            give_verdict(judge, node);
    }
    return TLD_OK;
}

tld_status tld_judge_inferences(tld_graph *graph)
{
    struct judge judge = {graph, graph->nodes.at, .threaded = graph->is_threaded};
    const tld_status status = judge_all(&judge);
    free(judge.facts.at);
    return status;
}
