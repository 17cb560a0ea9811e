#include "graph/graph.h"

#include <stdlib.h>

static tld_node_id add_node(tld_graph *graph, tld_guid guid)
{
    const uint64_t offset = graph->parser ? tld_parser_offset(graph->parser) : 0;
    const tld_node_id id = (tld_node_id)graph->nodes.count;
    const uint32_t packed = tld_pack(&graph->ids, guid);
    if (graph->ids.failed || id == TLD_NONE || !TLD_APPEND(graph->nodes, (tld_node){0}))
        return 0;
    tld_node *node = &graph->nodes.at[id];
    node->offset_low = (uint32_t)offset;
    node->offset_high = (uint8_t)(offset >> 32);
    node->guid = packed;
    return tld_guid_map_put(&graph->node_by_guid, guid, id) ? id : 0;
}

/* Finds or adds an entity; 0 without memory. */
TLD_INLINE tld_node_id mention(tld_graph *graph, tld_guid guid)
{
    if (guid != graph->last_guid || !graph->last_node) {
        const tld_node_id id = tld_guid_map_get(&graph->node_by_guid, guid);
        graph->last_node = id ? id : add_node(graph, guid);
        graph->last_guid = guid;
    }
    return graph->last_node;
}

static tld_status take_entity(void *user, const tld_entity *entity)
{
    return mention(user, entity->guid) ? TLD_OK : TLD_E_MEMORY;
}

static bool is_run(const tld_node *node)
{
    return node->kind == TLD_WORD_EXECUTION || node->kind == TLD_WORD_INFERENCE;
}

static tld_status take_property(void *user, tld_guid guid, tld_word key, tld_symbol value)
{
    tld_graph *graph = user;
    const tld_word word = tld_symbol_word(&graph->resolver.symbols, value);
    /* Old streams give a type to the relationship that connects two layers, which is no entity. */
    if (key == TLD_WORD_TYPE && word == TLD_WORD_CONNECTION)
        return TLD_OK;
    const tld_node_id id = mention(graph, guid);
    if (!id)
        return TLD_E_MEMORY;

    tld_node *node = &graph->nodes.at[id];
    node->flags |= TLD_NODE_DESCRIBED;
    if (key == TLD_WORD_TYPE && !node->type) {
        node->type = value;
        node->kind = (uint8_t)word;
    } else if (key == TLD_WORD_NAME && !node->name) {
        node->name = value;
    } else if (key == TLD_WORD_BACKEND && !(node->flags & TLD_NODE_HAS_ORIGIN)) {
        node->backend = value;
    } else if (key >= TLD_WORD_OPERATOR && (!node->kind || node->kind == TLD_WORD_LAYER)) {
        return TLD_APPEND(graph->attributes, (tld_attribute){guid, key, value}) ? TLD_OK
                                                                                : TLD_E_MEMORY;
    }
    return TLD_OK;
}

/* Old streams give a retention no role, so infer it from the kinds at its ends, if they tell. */
static tld_word role_by_head(const tld_node *head, const tld_node *run)
{
    if (head->kind == TLD_WORD_INFERENCE)
        return TLD_WORD_CHILD;
    const bool is_origin = run->kind == TLD_WORD_INFERENCE || head->kind == TLD_WORD_WORKLOAD;
    return is_origin ? TLD_WORD_EXECUTION_OF : TLD_WORD_UNKNOWN;
}

static void set_head(tld_node *node, uint32_t head, tld_word role)
{
    if (role == TLD_WORD_CHILD && !(node->flags & TLD_NODE_HAS_PARENT)) {
        node->parent = head;
        node->flags |= TLD_NODE_HAS_PARENT;
    } else if (role == TLD_WORD_EXECUTION_OF && !(node->flags & TLD_NODE_HAS_ORIGIN)) {
        node->origin = head;
        node->flags |= TLD_NODE_HAS_ORIGIN;
    }
}

static tld_status take_link(void *user, tld_guid head, tld_guid tail, tld_word role)
{
    tld_graph *graph = user;
    const tld_node_id id = mention(graph, tail);
    const uint32_t packed = tld_pack(&graph->ids, head);
    if (!id || graph->ids.failed)
        return TLD_E_MEMORY;

    tld_node *node = &graph->nodes.at[id];
    node->flags |= TLD_NODE_DESCRIBED;
    if (is_run(node) && role == TLD_WORD_UNKNOWN)
        role = role_by_head(&graph->nodes.at[tld_guid_map_get(&graph->node_by_guid, head)], node);
    if (is_run(node) && role != TLD_WORD_UNKNOWN) {
        set_head(node, packed, role);
        return TLD_OK;
    }
    const tld_link link = {packed, id, node->flags & TLD_NODE_HAS_ORIGIN ? 0 : node->backend, role};
    return TLD_APPEND(graph->links, link) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_event(void *user, const tld_event *event)
{
    tld_graph *graph = user;
    tld_recent_event *recent = &graph->recent[event->guid % TLD_RECENT_EVENTS];
    if (recent->unclaimed && (!TLD_APPEND(graph->unclaimed, recent->event) ||
                              !tld_guid_map_put(&graph->unclaimed_by_guid, recent->event.guid,
                                                (uint32_t)graph->unclaimed.count)))
        return TLD_E_MEMORY;
    /* Copied field by field: one wide load would stall on the parser's narrow stores. */
    recent->event.timestamp = event->timestamp;
    recent->unclaimed = true;
    recent->event.thread_id = event->thread_id;
    recent->event.guid = event->guid;
    return TLD_OK;
}

TLD_INLINE const tld_event *claim_event(tld_graph *graph, tld_guid guid)
{
    tld_recent_event *recent = &graph->recent[guid % TLD_RECENT_EVENTS];
    if (recent->event.guid == guid) {
        recent->unclaimed = false;
        return &recent->event;
    }
    const uint32_t found = tld_guid_map_get(&graph->unclaimed_by_guid, guid);
    return found ? &graph->unclaimed.at[found - 1] : NULL;
}

/* Records a start or an end. If either is repeated, the first counts. */
TLD_INLINE tld_status set_time(tld_graph *graph, tld_node *node, tld_word edge,
                               const tld_event *event)
{
    if (edge == TLD_WORD_START && !(node->flags & TLD_NODE_STARTED)) {
        node->start = event->timestamp;
        node->thread = tld_pack(&graph->ids, event->thread_id);
        node->flags |= TLD_NODE_STARTED;
    } else if (edge == TLD_WORD_END && !(node->flags & TLD_NODE_ENDED)) {
        node->end = event->timestamp;
        node->flags |= TLD_NODE_ENDED;
    }
    return graph->ids.failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    (void)packet;
    ((tld_graph *)user)->just_started = false;
    return TLD_OK;
}

TLD_NOINLINE static tld_status note_ending(tld_graph *graph, tld_node_id inference, tld_guid event)
{
    /* An event is followed by its link, which up to 20.05 is two relationships. */
    const bool next_in_count = event - graph->last_start <= 3;
    const tld_ending ending = {event, inference, next_in_count, graph->just_started};
    return TLD_APPEND(graph->endings, ending) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_life(void *user, tld_guid entity, tld_guid guid, tld_symbol event_class)
{
    tld_graph *graph = user;
    const tld_word edge = tld_symbol_word(&graph->resolver.symbols, event_class);
    const tld_node_id id = mention(graph, entity);
    if (!id)
        return TLD_E_MEMORY;
    graph->nodes.at[id].flags |= TLD_NODE_DESCRIBED;
    if (edge == TLD_WORD_START)
        graph->last_start = guid;
    else if (edge == TLD_WORD_END && graph->nodes.at[id].kind == TLD_WORD_INFERENCE)
        TLD_TRY(note_ending(graph, id, guid));
    graph->just_started = edge == TLD_WORD_START;
    const tld_event *event = claim_event(graph, guid);
    if (event)
        return set_time(graph, &graph->nodes.at[id], edge, event);
    return TLD_APPEND(graph->early, (tld_event_link){guid, id, edge}) ? TLD_OK : TLD_E_MEMORY;
}

tld_status tld_graph_attach(tld_graph *graph, tld_parser *parser)
{
    static const tld_facts facts = {take_property, take_link, take_life};
    graph->parser = parser;
    /* An empty slot must not pass for the event with GUID 0. */
    graph->recent[0].event.guid = 1;
    TLD_TRY(tld_resolver_init(&graph->resolver, &facts, graph));
    if (!TLD_APPEND(graph->nodes, (tld_node){0}))
        return TLD_E_MEMORY;
    TLD_TRY(tld_parser_on_packet(parser, take_packet, graph));
    TLD_TRY(tld_parser_on_entity(parser, take_entity, graph));
    TLD_TRY(tld_parser_on_event(parser, take_event, graph));
    return tld_resolver_attach(&graph->resolver, parser);
}

/* An entity that was never declared gets a node too, so that its children stay together. */
TLD_INLINE tld_node_id find_head(tld_graph *graph, uint32_t packed)
{
    const tld_guid guid = tld_unpack(&graph->ids, packed);
    const tld_node_id id = tld_guid_map_get(&graph->node_by_guid, guid);
    return id ? id : add_node(graph, guid);
}

tld_network_history *tld_find_history(tld_graph *graph, tld_guid network)
{
    uint32_t number = tld_map_get(&graph->network_by_guid, network);
    if (number)
        return &graph->networks.at[number - 1];
    number = (uint32_t)graph->networks.count + 1;
    return TLD_APPEND(graph->networks, (tld_network_history){.first_inference = TLD_NO_GUID}) &&
                   tld_map_put(&graph->network_by_guid, network, number)
               ? &graph->networks.at[number - 1]
               : NULL;
}

static tld_status resolve_node(tld_graph *graph, size_t id)
{
    const tld_node node = graph->nodes.at[id];
    const tld_node_id parent = node.flags & TLD_NODE_HAS_PARENT ? find_head(graph, node.parent) : 0;
    const tld_node_id origin = node.flags & TLD_NODE_HAS_ORIGIN ? find_head(graph, node.origin) : 0;
    if ((node.flags & TLD_NODE_HAS_PARENT && !parent) ||
        (node.flags & TLD_NODE_HAS_ORIGIN && !origin))
        return TLD_E_MEMORY;

    tld_node *resolved = &graph->nodes.at[id];
    resolved->item = TLD_NONE;
    resolved->parent = parent;
    if (resolved->kind != TLD_WORD_WORKLOAD && resolved->kind != TLD_WORD_LAYER)
        resolved->origin = origin;
    if (resolved->kind == TLD_WORD_NETWORK &&
        !tld_find_history(graph, tld_node_guid(graph, resolved)))
        return TLD_E_MEMORY;
    const bool structural = resolved->kind == TLD_WORD_NETWORK ||
                            resolved->kind == TLD_WORD_LAYER ||
                            resolved->kind == TLD_WORD_INFERENCE;
    return !structural || TLD_APPEND(graph->structure, (tld_node_id)id) ? TLD_OK : TLD_E_MEMORY;
}

/* True for a link to a workload or between layers. Any other becomes a parent or an origin. */
static bool resolve_link(tld_graph *graph, const tld_link *link)
{
    const tld_node *head = &graph->nodes.at[link->head];
    tld_node *tail = &graph->nodes.at[link->tail];
    if (tail->kind == TLD_WORD_WORKLOAD ||
        (tail->kind == TLD_WORD_LAYER && head->kind == TLD_WORD_LAYER))
        return true;

    tld_word role = link->role;
    /* An execution that has lost its type is still known by its workload. */
    if (role == TLD_WORD_EXECUTION_OF && head->kind == TLD_WORD_WORKLOAD &&
        tail->kind == TLD_WORD_UNKNOWN && !tail->name)
        tail->kind = TLD_WORD_EXECUTION;
    if (!is_run(tail))
        role = role == TLD_WORD_CONNECTION ? role : TLD_WORD_CHILD;
    else if (role == TLD_WORD_UNKNOWN)
        role = role_by_head(head, tail);
    /* The head is undeclared, so go by the order: Arm NN links the parent first. */
    if (role == TLD_WORD_UNKNOWN)
        role = tail->flags & TLD_NODE_HAS_PARENT ? TLD_WORD_EXECUTION_OF : TLD_WORD_CHILD;
    set_head(tail, link->head, role);
    return false;
}

tld_status tld_graph_catch_up(tld_graph *graph)
{
    for (size_t id = 0; id < graph->nodes.count; id++) {
        tld_node *node = &graph->nodes.at[id];
        if (node->kind == TLD_WORD_UNKNOWN)
            node->kind = (uint8_t)tld_symbol_word(&graph->resolver.symbols, node->type);
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->early.count; i++) {
        const tld_event_link life = graph->early.at[i];
        const tld_event *event = claim_event(graph, life.event);
        if (event)
            TLD_TRY(set_time(graph, &graph->nodes.at[life.node], life.edge, event));
        else
            graph->early.at[kept++] = life;
    }
    graph->early.count = kept;
    return TLD_OK;
}

tld_status tld_graph_resolve(tld_graph *graph)
{
    graph->mentioned = graph->nodes.count;
    TLD_TRY(tld_graph_catch_up(graph));
    for (size_t i = 0; i < graph->links.count; i++)
        if (!(graph->links.at[i].head = find_head(graph, graph->links.at[i].head)))
            return TLD_E_MEMORY;
    for (size_t id = 0; id < graph->nodes.count; id++)
        TLD_TRY(resolve_node(graph, id));

    size_t kept = 0;
    for (size_t i = 0; i < graph->links.count; i++)
        if (resolve_link(graph, &graph->links.at[i]))
            graph->links.at[kept++] = graph->links.at[i];
    graph->links.count = kept;
    return TLD_OK;
}

void tld_graph_free(tld_graph *graph)
{
    tld_resolver_free(&graph->resolver);
    free(graph->nodes.at);
    free(graph->structure.at);
    free(graph->links.at);
    tld_guid_map_free(&graph->node_by_guid);
    tld_packer_free(&graph->ids);
    free(graph->unclaimed.at);
    tld_guid_map_free(&graph->unclaimed_by_guid);
    free(graph->early.at);
    free(graph->endings.at);
    free(graph->attributes.at);
    free(graph->networks.at);
    tld_map_free(&graph->network_by_guid);
}
