/*
 * Chooses the entities that can leave a graph. An inference leaves with its members: its
 * executions, the workloads made for its inputs and outputs, and the regions under any of those.
 *
 * Its end does not show that it is complete. An asynchronous one ends before its work begins, and
 * Arm NN 20.02 reorders packets. So it also waits until its members are well behind the newest.
 */
#include <stdlib.h>

#include "graph/instalment.h"

/* What is known of one node. */
struct standing {
    tld_node_id owner;  /* the inference that it is a member of, or is; or 0 */
    tld_node_id newest; /* of an inference: its newest member */
    tld_node_id holder; /* of a layer, its network; of a workload, its layer; or 0 */
    uint32_t links;     /* of a workload: to the layers that hold it */
    uint32_t runs;      /* and its executions */
    bool works_within;  /* of an inference: an execution starts before it ends */
    bool is_held;       /* of an inference: something unfinished, or no member, needs it */
    bool is_superseded; /* of an inference: its thread has started another */
    bool is_changing;   /* of a network: layers have been linked to it since the last instalment */
};

struct chooser {
    tld_graph *graph;
    const tld_node *nodes;
    tld_retirement policy;
    struct standing *standings;
    bool has_network;     /* that has a layer */
    bool is_any_changing; /* network */
};

static tld_node_id find(const struct chooser *chooser, uint32_t packed)
{
    const tld_graph *graph = chooser->graph;
    return tld_guid_map_get(&graph->node_by_guid, tld_unpack(&graph->ids, packed));
}

static bool is_description(const tld_node *node)
{
    return node->kind >= TLD_WORD_NETWORK && node->kind <= TLD_WORD_WORKLOAD;
}

/* One whose first packet was lost has no type. */
static bool may_be_inference(const tld_node *node)
{
    return node->kind == TLD_WORD_INFERENCE || (node->kind == TLD_WORD_UNKNOWN && !node->name);
}

static void enrol(const struct chooser *chooser, tld_node_id member, tld_node_id inference)
{
    struct standing *standings = chooser->standings;
    standings[member].owner = standings[inference].owner = inference;
    standings[inference].newest = TLD_MAX(standings[inference].newest, member);
}

static void survey_execution(const struct chooser *chooser, tld_node_id id)
{
    const tld_node *execution = &chooser->nodes[id];
    const tld_node_id inference =
        execution->flags & TLD_NODE_HAS_PARENT ? find(chooser, execution->parent) : 0;
    const tld_node_id origin =
        execution->flags & TLD_NODE_HAS_ORIGIN ? find(chooser, execution->origin) : 0;
    struct standing *workload = &chooser->standings[origin];
    workload->runs++;
    if (!inference || !may_be_inference(&chooser->nodes[inference]))
        return;
    enrol(chooser, id, inference);
    chooser->standings[inference].works_within |=
        execution->flags & TLD_NODE_STARTED && execution->start < chooser->nodes[inference].end;
    if (chooser->nodes[origin].kind == TLD_WORD_WORKLOAD) /* until survey_workloads() */
        workload->owner = inference;
}

static tld_status survey_inference(const struct chooser *chooser, tld_node_id id,
                                   tld_map *latest_by_thread)
{
    const tld_node *inference = &chooser->nodes[id];
    enrol(chooser, id, id);
    if (inference->flags & TLD_NODE_HAS_ORIGIN) {
        tld_network_history *history =
            tld_find_history(chooser->graph, tld_unpack(&chooser->graph->ids, inference->origin));
        if (!history)
            return TLD_E_MEMORY;
        history->first_inference =
            TLD_MIN(history->first_inference, tld_node_guid(chooser->graph, inference));
    }
    if (!(inference->flags & TLD_NODE_STARTED))
        return TLD_OK;
    chooser->standings[tld_map_get(latest_by_thread, inference->thread)].is_superseded = true;
    return tld_map_put(latest_by_thread, inference->thread, id) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status survey_runs(const struct chooser *chooser)
{
    tld_graph *graph = chooser->graph;
    tld_map latest_by_thread = {0};
    tld_status status = TLD_OK;
    for (tld_node_id id = 1; status == TLD_OK && id < graph->nodes.count; id++) {
        if (chooser->nodes[id].kind == TLD_WORD_EXECUTION)
            survey_execution(chooser, id);
        else if (chooser->nodes[id].kind == TLD_WORD_INFERENCE)
            status = survey_inference(chooser, id, &latest_by_thread);
    }
    graph->is_threaded |= latest_by_thread.count > 1;
    tld_map_free(&latest_by_thread);
    return status;
}

/* TLD_NO_GUID if it has not run. */
static tld_guid first_inference_of(const tld_graph *graph, tld_guid network)
{
    const uint32_t number = tld_map_get(&graph->network_by_guid, network);
    return number ? graph->networks.at[number - 1].first_inference : TLD_NO_GUID;
}

/* Whether a workload was made for the inference that runs it, and not with the network. */
static bool is_own(const struct chooser *chooser, tld_node_id id)
{
    const tld_graph *graph = chooser->graph;
    const struct standing *workload = &chooser->standings[id];
    const tld_node *inference = &chooser->nodes[workload->owner];
    return workload->links <= 1 && workload->runs == 1 && inference->flags & TLD_NODE_HAS_ORIGIN &&
           tld_node_guid(graph, &chooser->nodes[id]) >
               first_inference_of(graph, tld_unpack(&graph->ids, inference->origin));
}

static void survey_workloads(const struct chooser *chooser)
{
    const tld_graph *graph = chooser->graph;
    for (size_t i = 0; i < graph->links.count; i++)
        chooser->standings[graph->links.at[i].tail].links++;
    for (tld_node_id id = 1; id < graph->nodes.count; id++)
        if (chooser->nodes[id].kind == TLD_WORD_WORKLOAD && !is_own(chooser, id))
            chooser->standings[id].owner = 0;
}

static void adopt_child(const struct chooser *chooser, const tld_link *link)
{
    const tld_node_id inference = chooser->standings[find(chooser, link->head)].owner;
    const tld_node *child = &chooser->nodes[link->tail];
    if (!inference || chooser->standings[link->tail].owner || is_description(child))
        return;
    enrol(chooser, link->tail, inference);
    const unsigned life = child->flags & (TLD_NODE_STARTED | TLD_NODE_ENDED);
    chooser->standings[inference].is_held |= tld_is_region(child) && life == TLD_NODE_STARTED;
}

/* An activation can describe a network at any time. */
static void survey_description(struct chooser *chooser, tld_node_id head, tld_node_id tail,
                               bool is_new)
{
    const tld_word holder = chooser->nodes[head].kind;
    const tld_word held = chooser->nodes[tail].kind;
    if (holder == TLD_WORD_LAYER && held == TLD_WORD_WORKLOAD)
        chooser->standings[tail].holder = head;
    if (holder != TLD_WORD_NETWORK || held != TLD_WORD_LAYER)
        return;
    chooser->standings[tail].holder = head;
    chooser->standings[head].is_changing |= is_new;
    chooser->is_any_changing |= is_new;
    chooser->has_network = true;
}

static void survey_links(struct chooser *chooser)
{
    const tld_graph *graph = chooser->graph;
    for (size_t i = 0; i < graph->links.count; i++)
        adopt_child(chooser, &graph->links.at[i]);
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node_id head = find(chooser, link->head);
        const tld_node_id owner = chooser->standings[head].owner;
        chooser->standings[owner].is_held |= owner != chooser->standings[link->tail].owner;
        survey_description(chooser, head, link->tail, i >= graph->old_links);
    }
}

static bool is_complete(const struct chooser *chooser, tld_node_id id)
{
    const struct standing *standing = &chooser->standings[id];
    const bool has_started = chooser->nodes[id].flags & TLD_NODE_STARTED;
    const bool has_ended = chooser->nodes[id].flags & TLD_NODE_ENDED;
    const bool is_done =
        standing->is_superseded || (has_ended && standing->works_within) || !has_started;
    const bool is_behind = chooser->graph->nodes.count - standing->newest > chooser->policy.margin;
    return is_done && !standing->is_held && (is_behind || (has_ended && chooser->policy.is_eager));
}

/* If an inference has lost the link to its network, that could be any. */
static bool is_network_described(const struct chooser *chooser, const tld_node *inference)
{
    if (!(inference->flags & TLD_NODE_HAS_ORIGIN))
        return chooser->has_network && !chooser->is_any_changing;
    const tld_node_id network = find(chooser, inference->origin);
    return chooser->nodes[network].kind == TLD_WORD_NETWORK &&
           !chooser->standings[network].is_changing;
}

/* A profile lists its inferences as they retire, so none passes another unless all are dropped. */
static void choose_inferences(const struct chooser *chooser, uint8_t *fates)
{
    bool is_blocked = false;
    for (tld_node_id id = 1; id < chooser->graph->nodes.count; id++) {
        if (chooser->standings[id].owner != id)
            continue;
        const bool retires =
            !is_blocked && is_complete(chooser, id) &&
            (chooser->policy.is_eager || is_network_described(chooser, &chooser->nodes[id]));
        fates[id] = retires ? TLD_RETIRES : TLD_STAYS;
        is_blocked = !retires && !chooser->policy.is_bounded;
    }
}

/*
 * What has no time yet may be the stub of a description, or a region that groups others. A timed
 * region could gain children at any time, so it stays unless memory is bounded.
 */
static tld_fate fate_outside_inference(const struct chooser *chooser, const tld_node *node)
{
    if (is_description(node))
        return TLD_SHARED;
    if (tld_is_region(node) && chooser->policy.is_bounded)
        return tld_node_has(node, TLD_NODE_STARTED | TLD_NODE_ENDED) ? TLD_RETIRES : TLD_SHARED;
    const bool has_time = node->flags & (TLD_NODE_STARTED | TLD_NODE_ENDED);
    return has_time || node->kind == TLD_WORD_EXECUTION ? TLD_STAYS : TLD_SHARED;
}

static void choose_the_rest(const struct chooser *chooser, uint8_t *fates)
{
    fates[0] = TLD_SHARED;
    for (tld_node_id id = 1; id < chooser->graph->nodes.count; id++) {
        const tld_node_id owner = chooser->standings[id].owner;
        fates[id] =
            owner ? fates[owner] : (uint8_t)fate_outside_inference(chooser, &chooser->nodes[id]);
    }
}

/* The workload of an input or an output is left over if its inference failed or was lost. */
static bool is_left_over(const struct chooser *chooser, tld_node_id id)
{
    const tld_graph *graph = chooser->graph;
    const struct standing *workload = &chooser->standings[id];
    const tld_node_id network = chooser->standings[workload->holder].holder;
    if (workload->runs > 0 || workload->links > 1)
        return false;
    if (!network)
        return !workload->holder;
    return tld_node_guid(graph, &chooser->nodes[id]) >
           first_inference_of(graph, tld_node_guid(graph, &chooser->nodes[network]));
}

/* Whether a node is there for as long as the stream lasts. */
static bool is_lasting(const struct chooser *chooser, tld_node_id id)
{
    const tld_node *node = &chooser->nodes[id];
    return is_description(node) && !chooser->standings[id].owner &&
           !(node->kind == TLD_WORD_WORKLOAD && is_left_over(chooser, id));
}

/* Only the newest may go on waiting. An inference still leaves with all its members. */
static void give_up_on_oldest(const struct chooser *chooser, uint8_t *fates)
{
    const tld_node_id count = (tld_node_id)chooser->graph->nodes.count;
    size_t waiting = 0;
    for (tld_node_id id = count - 1; id > 0; id--)
        if (fates[id] != TLD_RETIRES && !is_lasting(chooser, id) &&
            ++waiting > chooser->policy.most_waiting)
            fates[id] = TLD_RETIRES;
    for (tld_node_id id = 1; waiting > chooser->policy.most_waiting && id < count; id++)
        if (chooser->standings[id].owner)
            fates[id] = fates[chooser->standings[id].owner];
}

static tld_status choose(struct chooser *chooser, uint8_t *fates)
{
    TLD_TRY(survey_runs(chooser));
    survey_workloads(chooser);
    survey_links(chooser);
    choose_inferences(chooser, fates);
    choose_the_rest(chooser, fates);
    if (chooser->policy.is_bounded)
        give_up_on_oldest(chooser, fates);
    return TLD_OK;
}

tld_status tld_choose_fates(tld_graph *graph, tld_retirement policy, uint8_t *fates)
{
    struct chooser chooser = {graph, graph->nodes.at, policy,
                              calloc(graph->nodes.count, sizeof *chooser.standings)};
    const tld_status status = chooser.standings ? choose(&chooser, fates) : TLD_E_MEMORY;
    free(chooser.standings);
    return status;
}
