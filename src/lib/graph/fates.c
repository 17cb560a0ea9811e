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
    uint32_t links;     /* of a workload: to the layers that hold it */
    uint32_t runs;      /* and its executions */
    bool works_within;  /* of an inference: an execution starts before it ends */
    bool is_held;       /* of an inference: something unfinished, or no member, needs it */
    bool is_superseded; /* of an inference: its thread has started another */
};

struct chooser {
    tld_graph *graph;
    const tld_node *nodes;
    tld_patience patience;
    struct standing *standings;
    tld_map waiting; /* the networks, by packed GUID, whose inferences must wait from here on */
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

static tld_network_history *history_of(const struct chooser *chooser, const tld_node *inference)
{
    return tld_find_history(chooser->graph, tld_unpack(&chooser->graph->ids, inference->origin));
}

static tld_status survey_inference(const struct chooser *chooser, tld_node_id id,
                                   tld_map *latest_by_thread)
{
    const tld_node *inference = &chooser->nodes[id];
    enrol(chooser, id, id);
    if (inference->flags & TLD_NODE_HAS_ORIGIN) {
        tld_network_history *history = history_of(chooser, inference);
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

/* A workload is an inference's own if it has one layer and one run, and the network had run before.
 */
static tld_status survey_workload(const struct chooser *chooser, tld_node_id id)
{
    tld_graph *graph = chooser->graph;
    struct standing *workload = &chooser->standings[id];
    const tld_node *inference = &chooser->nodes[workload->owner];
    if (workload->links > 1 || workload->runs > 1 || !(inference->flags & TLD_NODE_HAS_ORIGIN)) {
        workload->owner = 0;
        return TLD_OK;
    }
    const tld_network_history *history = history_of(chooser, inference);
    if (history && tld_node_guid(graph, &chooser->nodes[id]) < history->first_inference)
        workload->owner = 0;
    return history ? TLD_OK : TLD_E_MEMORY;
}

static tld_status survey_workloads(const struct chooser *chooser)
{
    const tld_graph *graph = chooser->graph;
    for (size_t i = 0; i < graph->links.count; i++)
        chooser->standings[graph->links.at[i].tail].links++;
    for (tld_node_id id = 1; id < graph->nodes.count; id++)
        if (chooser->standings[id].owner && chooser->nodes[id].kind == TLD_WORD_WORKLOAD)
            TLD_TRY(survey_workload(chooser, id));
    return TLD_OK;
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

/* A network waits while it is being described, which an activation can do at any time. */
static tld_status survey_links(struct chooser *chooser)
{
    const tld_graph *graph = chooser->graph;
    for (size_t i = 0; i < graph->links.count; i++)
        adopt_child(chooser, &graph->links.at[i]);
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node_id head = find(chooser, link->head);
        const tld_node_id owner = chooser->standings[head].owner;
        chooser->standings[owner].is_held |= owner != chooser->standings[link->tail].owner;
        if (i >= graph->old_links && chooser->nodes[head].kind == TLD_WORD_NETWORK &&
            chooser->nodes[link->tail].kind == TLD_WORD_LAYER &&
            !tld_map_put(&chooser->waiting, link->head, true))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

/* Whether at least `distance` nodes have come after this one. */
static bool is_behind(const struct chooser *chooser, tld_node_id id, size_t distance)
{
    return chooser->graph->nodes.count - id > distance;
}

static bool is_overdue(const struct chooser *chooser, tld_node_id id)
{
    return chooser->patience.is_bounded && is_behind(chooser, id, TLD_MOST_WAITING);
}

static bool is_complete(const struct chooser *chooser, tld_node_id id)
{
    const struct standing *standing = &chooser->standings[id];
    const unsigned life = chooser->nodes[id].flags & (TLD_NODE_STARTED | TLD_NODE_ENDED);
    const bool has_ended = life & TLD_NODE_ENDED;
    const bool is_done = standing->is_superseded || (has_ended && standing->works_within) ||
                         !(life & TLD_NODE_STARTED);
    return is_done && !standing->is_held &&
           ((has_ended && chooser->patience.is_eager) ||
            is_behind(chooser, standing->newest, chooser->patience.margin));
}

/*
 * Inferences are numbered as they retire, so none passes an earlier one of its network. One whose
 * network is undeclared waits, since an activation may yet describe it.
 */
static bool is_next(const struct chooser *chooser, const tld_node *inference)
{
    if (!(inference->flags & TLD_NODE_HAS_ORIGIN))
        return chooser->waiting.count == 0 && chooser->graph->has_retired;
    return chooser->nodes[find(chooser, inference->origin)].kind == TLD_WORD_NETWORK &&
           !tld_map_get(&chooser->waiting, inference->origin);
}

static tld_status choose_inferences(struct chooser *chooser, uint8_t *fates)
{
    for (tld_node_id id = 1; id < chooser->graph->nodes.count; id++) {
        const tld_node *node = &chooser->nodes[id];
        if (chooser->standings[id].owner != id)
            continue;
        const bool retires =
            is_overdue(chooser, chooser->standings[id].newest) ||
            (is_complete(chooser, id) && (chooser->patience.is_eager || is_next(chooser, node)));
        chooser->graph->has_retired |= retires;
        fates[id] = retires ? TLD_RETIRES : TLD_STAYS;
        if (!retires && node->flags & TLD_NODE_HAS_ORIGIN &&
            !tld_map_put(&chooser->waiting, node->origin, true))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

/*
 * What has no time yet may be the stub of a description, or a region that groups others. A timed
 * region could gain children at any time, so it stays unless memory is bounded.
 */
static tld_fate fate_of_loner(const struct chooser *chooser, tld_node_id id)
{
    const tld_node *node = &chooser->nodes[id];
    if (is_description(node))
        return TLD_SHARED;
    if (is_overdue(chooser, id))
        return TLD_RETIRES;
    if (tld_is_region(node) && chooser->patience.is_bounded)
        return tld_node_has(node, TLD_NODE_STARTED | TLD_NODE_ENDED) ? TLD_RETIRES : TLD_SHARED;
    const bool has_time = node->flags & (TLD_NODE_STARTED | TLD_NODE_ENDED);
    return has_time || node->kind == TLD_WORD_EXECUTION ? TLD_STAYS : TLD_SHARED;
}

static tld_status choose(struct chooser *chooser, uint8_t *fates)
{
    TLD_TRY(survey_runs(chooser));
    TLD_TRY(survey_workloads(chooser));
    TLD_TRY(survey_links(chooser));
    TLD_TRY(choose_inferences(chooser, fates));
    fates[0] = TLD_SHARED;
    for (tld_node_id id = 1; id < chooser->graph->nodes.count; id++) {
        const tld_node_id owner = chooser->standings[id].owner;
        fates[id] = owner ? fates[owner] : (uint8_t)fate_of_loner(chooser, id);
    }
    return TLD_OK;
}

tld_status tld_choose_fates(tld_graph *graph, tld_patience patience, uint8_t *fates)
{
    struct chooser chooser = {graph, graph->nodes.at, patience,
                              calloc(graph->nodes.count, sizeof *chooser.standings)};
    const tld_status status = chooser.standings ? choose(&chooser, fates) : TLD_E_MEMORY;
    free(chooser.standings);
    tld_map_free(&chooser.waiting);
    return status;
}
