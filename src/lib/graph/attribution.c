/*
 * When a network is loaded, each workload is linked to its own layer. When the timeline is
 * activated, every workload is linked to every layer but the inputs and outputs; then only the
 * order of the two lists tells which is whose.
 */
#include "graph/graph.h"

#include <stdlib.h>

/* A link from a layer to a workload that is linked to several layers. */
struct candidate {
    tld_node_id network;
    tld_node_id layer;
    tld_node_id workload;
    size_t order;
};

typedef TLD_ARRAY(tld_node_id) node_list;

struct attribution {
    tld_graph *graph;
    TLD_ARRAY(struct candidate) candidates;
    tld_map fed;      /* the layers with an incoming connection */
    tld_map listed;   /* the members of the next two */
    node_list layers; /* these two are of one network at a time, in stream order */
    node_list workloads;
};

static tld_node *node_of(const struct attribution *attribution, tld_node_id id)
{
    return &attribution->graph->nodes.at[id];
}

static bool holds_workload(const struct attribution *attribution, const tld_link *link)
{
    return node_of(attribution, link->tail)->kind == TLD_WORD_WORKLOAD &&
           node_of(attribution, link->head)->kind == TLD_WORD_LAYER;
}

/* Gives each workload its first link's layer, and gathers the links of those that have others. */
static tld_status gather(struct attribution *attribution)
{
    const tld_graph *graph = attribution->graph;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        tld_node *tail = node_of(attribution, link->tail);
        if (tail->kind == TLD_WORD_LAYER && !tld_map_put(&attribution->fed, link->tail, true))
            return TLD_E_MEMORY;
        if (holds_workload(attribution, link) && !tail->parent)
            tail->parent = link->head;
        else if (holds_workload(attribution, link) && tail->parent != link->head)
            tail->flags |= TLD_NODE_AMBIGUOUS;
    }
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node *workload = node_of(attribution, link->tail);
        if (!holds_workload(attribution, link) || !(workload->flags & TLD_NODE_AMBIGUOUS))
            continue;
        const struct candidate candidate = {node_of(attribution, workload->parent)->parent,
                                            link->head, link->tail, i};
        if (!TLD_APPEND(attribution->candidates, candidate))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->network != b->network)
        return a->network < b->network ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static tld_status list_once(struct attribution *attribution, node_list *list, tld_node_id id)
{
    if (tld_map_get(&attribution->listed, id))
        return TLD_OK;
    return TLD_APPEND(*list, id) && tld_map_put(&attribution->listed, id, true) ? TLD_OK
                                                                                : TLD_E_MEMORY;
}

/*
 * Whether the first links came from loading the network, and so are right already. An activation
 * links every workload to the same layer first, and to every layer equally often; anything else is
 * the work of a load.
 */
static bool was_reported_at_load(const struct attribution *attribution,
                                 const struct candidate *candidates, size_t count)
{
    const node_list *workloads = &attribution->workloads;
    for (size_t i = 0; i < workloads->count; i++)
        if (node_of(attribution, workloads->at[i])->parent != candidates[0].layer)
            return true;
    size_t to_first = 0;
    size_t to_second = 0;
    for (size_t i = 0; i < count; i++) {
        to_first += candidates[i].layer == attribution->layers.at[0];
        to_second += candidates[i].layer == attribution->layers.at[1];
    }
    /* A capture that ends early in an activation also has extra links to the first layer. */
    const bool cut_short =
        workloads->count > 1 && candidates[count - 1].layer == candidates[0].layer;
    return to_first > to_second && !cut_short;
}

/* Activations link a workload to all layers equally often, and a load adds one link to its own. */
static bool has_link_from_load(const struct attribution *attribution, tld_node_id workload,
                               const struct candidate *candidates, size_t count)
{
    size_t to_own = 0;
    size_t to_others = 0;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].workload != workload)
            continue;
        if (candidates[i].layer == node_of(attribution, workload)->parent)
            to_own++;
        else
            to_others++;
    }
    const size_t others = attribution->layers.count - 1;
    return to_own > (to_others + others - 1) / others;
}

/*
 * If packets were lost, some first links are an activation's after all, and nothing says which.
 * That shows as a layer with several workloads while another, which should have one, has none.
 */
static tld_status check_first_links(const struct attribution *attribution,
                                    const struct candidate *candidates, size_t count)
{
    const node_list *workloads = &attribution->workloads;
    tld_map owners = {0};
    bool listed = true;
    tld_node_id surplus = 0;     /* a workload that is not its layer's first */
    bool constants_work = false; /* as in 23.08 */
    for (size_t i = 0; listed && i < workloads->count; i++) {
        const tld_node_id layer = node_of(attribution, workloads->at[i])->parent;
        surplus = tld_map_get(&owners, layer) ? workloads->at[i] : surplus;
        constants_work |= !tld_map_get(&attribution->fed, layer);
        listed = tld_map_put(&owners, layer, true);
    }
    bool any_has_none = false;
    for (size_t i = 0; i < attribution->layers.count; i++) {
        const tld_node_id layer = attribution->layers.at[i];
        any_has_none |= !tld_map_get(&owners, layer) &&
                        (constants_work || tld_map_get(&attribution->fed, layer));
    }
    tld_map_free(&owners);
    const bool in_doubt =
        surplus && any_has_none && !has_link_from_load(attribution, surplus, candidates, count);
    for (size_t i = 0; in_doubt && i < workloads->count; i++)
        node_of(attribution, workloads->at[i])->parent = 0;
    return listed ? TLD_OK : TLD_E_MEMORY;
}

/* Constants have no workload, and nothing feeds them. */
static void leave_out_constants(struct attribution *attribution)
{
    node_list *layers = &attribution->layers;
    size_t kept = 0;
    for (size_t i = 0; i < layers->count; i++)
        if (tld_map_get(&attribution->fed, layers->at[i]))
            layers->at[kept++] = layers->at[i];
    layers->count = kept;
}

static tld_status attribute_network(struct attribution *attribution,
                                    const struct candidate *candidates, size_t count)
{
    node_list *layers = &attribution->layers;
    node_list *workloads = &attribution->workloads;
    layers->count = workloads->count = 0;
    tld_map_free(&attribution->listed);
    for (size_t i = 0; i < count; i++) {
        TLD_TRY(list_once(attribution, layers, candidates[i].layer));
        TLD_TRY(list_once(attribution, workloads, candidates[i].workload));
    }
    if (layers->count < 2)
        return TLD_OK;
    if (was_reported_at_load(attribution, candidates, count))
        return check_first_links(attribution, candidates, count);

    if (layers->count > workloads->count)
        leave_out_constants(attribution);
    for (size_t i = 0; i < workloads->count; i++)
        node_of(attribution, workloads->at[i])->parent =
            layers->count == workloads->count ? layers->at[i] : 0;
    return TLD_OK;
}

static tld_status attribute_networks(struct attribution *attribution)
{
    struct candidate *candidates = attribution->candidates.at;
    const size_t count = attribution->candidates.count;
    if (count > 0)
        qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && candidates[end].network == candidates[first].network)
            end++;
        TLD_TRY(attribute_network(attribution, candidates + first, end - first));
    }
    return TLD_OK;
}

/* An activation labels a workload with each layer's backend in turn, just before that link. */
static void assign_backends(const struct attribution *attribution)
{
    const tld_graph *graph = attribution->graph;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_link *link = &graph->links.at[i];
        const tld_node *workload = node_of(attribution, link->tail);
        tld_node *layer = node_of(attribution, link->head);
        if (!holds_workload(attribution, link) || layer->backend)
            continue;
        if (workload->parent == link->head)
            layer->backend = link->backend ? link->backend : workload->backend;
        else if (!workload->parent)
            layer->backend = link->backend;
    }
}

tld_status tld_attribute_workloads(tld_graph *graph)
{
    struct attribution attribution = {.graph = graph};
    tld_status status = gather(&attribution);
    if (status == TLD_OK)
        status = attribute_networks(&attribution);
    assign_backends(&attribution);
    free(attribution.candidates.at);
    tld_map_free(&attribution.fed);
    tld_map_free(&attribution.listed);
    free(attribution.layers.at);
    free(attribution.workloads.at);
    return status;
}
