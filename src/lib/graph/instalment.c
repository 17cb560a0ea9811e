#include "graph/instalment.h"

#include <stdlib.h>
#include <string.h>

#include "profile/store.h"

/* What outlasts an instalment, with its nodes numbered anew. */
struct rest {
    const uint8_t *fates;
    tld_node_id *new_ids; /* by old id */
    tld_node_list nodes;
    tld_link_list links;
    tld_event_link_list early;
    tld_ending_list endings;
    tld_packer ids; /* a fresh one, so that the GUIDs of retired nodes are forgotten */
};

static void free_rest(struct rest *rest)
{
    free(rest->new_ids);
    free(rest->nodes.at);
    free(rest->links.at);
    free(rest->early.at);
    free(rest->endings.at);
    tld_packer_free(&rest->ids);
}

static uint32_t repack(struct rest *rest, const tld_graph *graph, uint32_t packed)
{
    return tld_pack(&rest->ids, tld_unpack(&graph->ids, packed));
}

static tld_status save_node(struct rest *rest, const tld_graph *graph, tld_node node)
{
    node.guid = repack(rest, graph, node.guid);
    node.thread = repack(rest, graph, node.thread);
    node.parent = repack(rest, graph, node.parent);
    if (node.flags & TLD_NODE_HAS_ORIGIN)
        node.origin = repack(rest, graph, node.origin);
    return TLD_APPEND(rest->nodes, node) ? TLD_OK : TLD_E_MEMORY;
}

/* In the instalment, a node that stays is a blank, and a shared region only groups others. */
static tld_status part_nodes(struct rest *rest, tld_graph *graph)
{
    for (size_t id = 0; id < graph->nodes.count; id++) {
        tld_node *node = &graph->nodes.at[id];
        if (rest->fates[id] == TLD_RETIRES)
            continue;
        rest->new_ids[id] = (tld_node_id)rest->nodes.count;
        TLD_TRY(save_node(rest, graph, *node));
        if (rest->fates[id] == TLD_STAYS)
            *node = (tld_node){.guid = node->guid, .flags = TLD_NODE_VISITED};
        else if (tld_is_region(node))
            node->flags &= (uint16_t) ~(TLD_NODE_STARTED | TLD_NODE_ENDED);
    }
    return TLD_OK;
}

/* A link shares the fate of its tail, but must not make an execution of a node that stays. */
static tld_status part_links(struct rest *rest, tld_graph *graph)
{
    size_t kept = 0;
    for (size_t i = 0; i < graph->links.count; i++) {
        tld_link link = graph->links.at[i];
        const tld_node *tail = &graph->nodes.at[link.tail];
        const bool retires = rest->fates[link.tail] == TLD_RETIRES;
        if (retires || tail->kind != TLD_WORD_UNKNOWN || tail->name)
            graph->links.at[kept++] = link;
        if (retires)
            continue;
        link.head = repack(rest, graph, link.head);
        link.tail = rest->new_ids[link.tail];
        if (!TLD_APPEND(rest->links, link))
            return TLD_E_MEMORY;
    }
    graph->links.count = kept;
    return TLD_OK;
}

/* The events of these have not come, so they are of no use to the instalment. */
static tld_status part_early(struct rest *rest, tld_graph *graph)
{
    for (size_t i = 0; i < graph->early.count; i++) {
        tld_event_link life = graph->early.at[i];
        life.node = rest->new_ids[life.node];
        if (life.node && !TLD_APPEND(rest->early, life))
            return TLD_E_MEMORY;
    }
    graph->early.count = 0;
    return TLD_OK;
}

static tld_status part_endings(struct rest *rest, tld_graph *graph)
{
    size_t kept = 0;
    for (size_t i = 0; i < graph->endings.count; i++) {
        tld_ending ending = graph->endings.at[i];
        ending.inference = rest->new_ids[ending.inference];
        if (!ending.inference)
            graph->endings.at[kept++] = graph->endings.at[i];
        else if (!TLD_APPEND(rest->endings, ending))
            return TLD_E_MEMORY;
    }
    graph->endings.count = kept;
    return TLD_OK;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are arrays' names */
#define COPY_BACK(to, from)                                                                        \
    ((to).count = (from).count, copy_back((to).at, (from).at, (from).count * sizeof *(to).at))

/* There is room, since it came from there. */
static void copy_back(void *to, const void *from, size_t size)
{
    if (size > 0)
        memcpy(to, from, size);
}

/* The graph keeps its memory: fresh pages would cost more than all the rest of an instalment. */
static tld_status put_back(struct rest *rest, tld_graph *graph, tld_guid base)
{
    COPY_BACK(graph->nodes, rest->nodes);
    COPY_BACK(graph->links, rest->links);
    COPY_BACK(graph->early, rest->early);
    COPY_BACK(graph->endings, rest->endings);
    tld_packer_free(&graph->ids);
    graph->ids = rest->ids;
    rest->ids = (tld_packer){0};
    graph->structure.count = 0;
    graph->last_node = 0;

    tld_guid_map_restart(&graph->node_by_guid, base);
    for (tld_node_id id = 1; id < graph->nodes.count; id++)
        if (!tld_guid_map_put(&graph->node_by_guid, tld_node_guid(graph, &graph->nodes.at[id]), id))
            return TLD_E_MEMORY;
    return graph->ids.failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status retire(tld_filling *filling, tld_graph *graph, struct rest *rest, size_t margin)
{
    const tld_node *recent =
        &graph->nodes.at[graph->nodes.count - TLD_MIN(margin + 1, graph->nodes.count)];
    const tld_guid base = tld_node_guid(graph, recent);
    TLD_TRY(part_nodes(rest, graph));
    TLD_TRY(part_links(rest, graph));
    TLD_TRY(part_early(rest, graph));
    TLD_TRY(part_endings(rest, graph));
    TLD_TRY(tld_populate_part(filling, graph));
    TLD_TRY(put_back(rest, graph, base));
    tld_profile *profile = filling->profile;
    return profile->keeps == TLD_KEEP_SPANS ? TLD_OK : tld_settle_spans(profile, false);
}

/* Facts that have waited this long for their other half have lost it. */
static void give_up_on_loose_facts(tld_graph *graph, size_t most)
{
    if (graph->unclaimed.count > most) {
        graph->unclaimed.count = 0;
        tld_guid_map_free(&graph->unclaimed_by_guid);
    }
    if (graph->early.count > most)
        graph->early.count = 0;
    if (graph->resolver.postponed.count + graph->resolver.unpaired.count > most)
        tld_resolver_forget(&graph->resolver);
}

tld_status tld_retire_inferences(tld_filling *filling, tld_graph *graph, tld_retirement policy)
{
    /* A postponed fact could be about any node. */
    if (graph->resolver.postponed.count > 0 && !policy.is_bounded)
        return TLD_OK;
    TLD_TRY(tld_graph_catch_up(graph));
    uint8_t *fates = malloc(graph->nodes.count);
    struct rest rest = {fates, calloc(graph->nodes.count, sizeof *rest.new_ids)};
    tld_status status =
        fates && rest.new_ids ? tld_choose_fates(graph, policy, fates) : TLD_E_MEMORY;
    if (status == TLD_OK && memchr(fates, TLD_RETIRES, graph->nodes.count))
        status = retire(filling, graph, &rest, policy.margin);
    graph->old_links = graph->links.count;
    if (policy.is_bounded)
        give_up_on_loose_facts(graph, policy.most_waiting);
    free(fates);
    free_rest(&rest);
    return status;
}
