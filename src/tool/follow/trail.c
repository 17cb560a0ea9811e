#include "follow/trail.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "graph/graph.h"
#include "wire/hooks.h"

enum mark {
    FOLLOWED = 1 << 0,
    USED = 1 << 1 /* by a relationship that is kept, or as its own GUID */
};

enum {
    MOST_LISTED = 5,
    /* Up to Arm NN 20.05: a connection, the label that says so, and that label's key. */
    LONGEST_CHAIN = 3
};

struct trail {
    const char *wanted;
    const tld_model *model;
    tld_graph graph;    /* until the trail is finished */
    tld_guid_map marks; /* a set of enum mark */
    bool failed;        /* a mark found no memory */
    struct trail_outcome outcome;
};

struct trail *trail_new(const char *wanted)
{
    struct trail *trail = calloc(1, sizeof *trail);
    if (trail)
        trail->wanted = wanted;
    return trail;
}

void trail_free(struct trail *trail)
{
    if (!trail)
        return;
    tld_graph_free(&trail->graph);
    tld_guid_map_free(&trail->marks);
    free(trail);
}

tld_status trail_attach(struct trail *trail, tld_parser *parser)
{
    return tld_graph_attach(&trail->graph, parser);
}

const struct trail_outcome *trail_outcome(const struct trail *trail)
{
    return &trail->outcome;
}

static unsigned marks_of(const struct trail *trail, tld_guid guid)
{
    return tld_guid_map_get(&trail->marks, guid);
}

static bool is_followed(const struct trail *trail, tld_guid guid)
{
    return marks_of(trail, guid) & FOLLOWED;
}

static void mark(struct trail *trail, tld_guid guid, enum mark mark)
{
    const unsigned marks = marks_of(trail, guid);
    if (!(marks & mark))
        trail->failed |= !tld_guid_map_put(&trail->marks, guid, marks | mark);
}

static tld_guid guid_of(const struct trail *trail, size_t node)
{
    return tld_node_guid(&trail->graph, &trail->graph.nodes.at[node]);
}

static const char *name_of(const struct trail *trail, size_t node)
{
    return tld_graph_text(&trail->graph, trail->graph.nodes.at[node].name);
}

/* Finding what was asked for */

static void start_at(struct trail *trail, tld_guid guid)
{
    if (is_followed(trail, guid))
        return;
    mark(trail, guid, FOLLOWED);
    if (trail->outcome.matches++ < MOST_LISTED)
        list_name(&trail->outcome.guids, "%" PRIu64, guid);
}

static bool is_mentioned(const struct trail *trail, tld_guid guid)
{
    const tld_model *model = trail->model;
    if (tld_guid_map_get(&trail->graph.node_by_guid, guid) ||
        tld_symbols_find(&trail->graph.resolver.symbols, guid))
        return true;
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_EVENT); i++)
        if (tld_model_event(model, i).guid == guid)
            return true;
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_RELATIONSHIP); i++) {
        const tld_relationship link = tld_model_relationship(model, i);
        if (link.guid == guid || link.head == guid || link.tail == guid)
            return true;
    }
    return false;
}

static void start_at_labels(struct trail *trail, const char *text)
{
    const tld_map *symbols = &trail->graph.resolver.symbols.table->by_guid;
    for (size_t i = 0; symbols->count > 0 && i <= symbols->mask; i++) {
        if (!tld_same_text(tld_graph_text(&trail->graph, symbols->slots[i].value), text))
            continue;
        mark(trail, symbols->slots[i].key, FOLLOWED);
        trail->outcome.matches = 1; /* a class and the label that names it are one thing */
    }
}

/* An entity's name is a label too, so labels and classes count only if no entity has the name. */
static bool start_at_name(struct trail *trail, const char *name)
{
    for (size_t node = 1; node < trail->graph.nodes.count; node++)
        if (tld_same_text(name_of(trail, node), name))
            start_at(trail, guid_of(trail, node));
    if (trail->outcome.matches == 0)
        start_at_labels(trail, name);
    return trail->outcome.matches > 0;
}

static void suggest_names(struct trail *trail, const char *part)
{
    tld_symbol listed[MOST_LISTED] = {0};
    size_t count = 0;
    for (size_t node = 1; node < trail->graph.nodes.count && count < MOST_LISTED; node++) {
        const char *name = name_of(trail, node);
        size_t place = 0;
        while (place < count && listed[place] != trail->graph.nodes.at[node].name)
            place++;
        if (place < count || !name || !strcasestr(name, part))
            continue;
        listed[count++] = trail->graph.nodes.at[node].name;
        list_name(&trail->outcome.hints, "'%s'", tld_brief(name).text);
    }
}

static void find_start(struct trail *trail)
{
    const char *wanted = trail->wanted;
    tld_guid guid;
    if (tld_parse_number(wanted, &guid) && is_mentioned(trail, guid)) {
        start_at(trail, guid);
        for (size_t node = 1; node < trail->graph.nodes.count; node++)
            trail->outcome.namesakes +=
                guid_of(trail, node) != guid && tld_same_text(name_of(trail, node), wanted);
        return;
    }
    if (start_at_name(trail, wanted))
        return;
    const size_t prefix = strlen(TRAIL_NAME_PREFIX);
    const char *name = strncmp(wanted, TRAIL_NAME_PREFIX, prefix) == 0 ? wanted + prefix : wanted;
    if (name == wanted || !start_at_name(trail, name))
        suggest_names(trail, name);
}

/* Going on to what it owns */

/* A node has two owners at most, and is in a list of each one's. Entry 0 ends a list. */
struct ownership {
    size_t first;   /* of the entries for what this node owns: twice a node, plus 0 or 1 */
    size_t next[2]; /* in the lists of its parent, and of what it is an execution of */
};

static void list_owned(const tld_graph *graph, struct ownership *lists)
{
    for (size_t id = 1; id < graph->nodes.count; id++) {
        const tld_node *node = &graph->nodes.at[id];
        const bool is_run = node->kind == TLD_WORD_INFERENCE || node->kind == TLD_WORD_EXECUTION;
        const tld_node_id owners[] = {node->parent, is_run ? node->origin : 0};
        for (size_t i = 0; i < TLD_COUNT(owners); i++) {
            lists[id].next[i] = lists[owners[i]].first;
            lists[owners[i]].first = 2 * id + i;
        }
    }
}

static void spread(struct trail *trail, const struct ownership *lists, tld_node_id *waiting)
{
    size_t count = 0;
    for (tld_node_id node = 1; node < trail->graph.nodes.count; node++)
        if (is_followed(trail, guid_of(trail, node)))
            waiting[count++] = node;
    while (count > 0 && !trail->failed) {
        for (size_t at = lists[waiting[--count]].first; at; at = lists[at / 2].next[at % 2]) {
            if (is_followed(trail, guid_of(trail, at / 2)) || trail->failed)
                continue;
            mark(trail, guid_of(trail, at / 2), FOLLOWED);
            waiting[count++] = (tld_node_id)(at / 2);
        }
    }
}

static void follow_owned(struct trail *trail)
{
    struct ownership *lists = calloc(trail->graph.nodes.count, sizeof *lists);
    tld_node_id *waiting = calloc(trail->graph.nodes.count, sizeof *waiting);
    trail->failed |= !lists || !waiting;
    if (lists && waiting) {
        list_owned(&trail->graph, lists);
        spread(trail, lists, waiting);
    }
    free(lists);
    free(waiting);
}

/*
 * A workload that could be any of several layers' is left out of one layer's trail, but it is
 * their network's all the same.
 */
static void settle_doubts(struct trail *trail)
{
    tld_graph *graph = &trail->graph;
    for (size_t i = 0; i < graph->links.count; i++) {
        const tld_node *layer = &graph->nodes.at[graph->links.at[i].head];
        tld_node *workload = &graph->nodes.at[graph->links.at[i].tail];
        if (workload->kind != TLD_WORD_WORKLOAD || workload->parent ||
            layer->kind != TLD_WORD_LAYER)
            continue;
        if (is_followed(trail, tld_node_guid(graph, layer)))
            trail->outcome.has_doubts = true;
        else if (layer->parent && is_followed(trail, guid_of(trail, layer->parent)))
            workload->parent = layer->parent;
    }
}

/*
 * A followed class leads to its events. Up to Arm NN 20.05 a relationship has a second in place of
 * an attribute, so there a followed label leads back to the first.
 */
static void follow_uses(struct trail *trail)
{
    for (size_t i = 0; i < tld_model_count(trail->model, TLD_RECORD_RELATIONSHIP); i++) {
        const tld_relationship link = tld_model_relationship(trail->model, i);
        if (link.type == TLD_RELATIONSHIP_EXECUTION && link.attribute &&
            is_followed(trail, link.attribute))
            mark(trail, link.tail, FOLLOWED);
        if (link.attribute || !is_followed(trail, link.tail) ||
            tld_guid_map_get(&trail->graph.node_by_guid, link.head))
            continue;
        if (link.type == TLD_RELATIONSHIP_DATA || link.type == TLD_RELATIONSHIP_LABEL)
            mark(trail, link.head, link.type == TLD_RELATIONSHIP_DATA ? FOLLOWED : USED);
    }
}

/* Choosing the records */

static bool keeps_relationship(const struct trail *trail, const tld_relationship *link)
{
    const bool describes =
        link->type == TLD_RELATIONSHIP_LABEL || link->type == TLD_RELATIONSHIP_DATA;
    return marks_of(trail, link->guid) ||
           marks_of(trail, link->head) & (describes ? FOLLOWED | USED : FOLLOWED) ||
           is_followed(trail, link->tail) ||
           (link->attribute && is_followed(trail, link->attribute));
}

/* An entity is kept only if it is followed, even where a relationship ends at it. */
static bool keeps_declaration(const struct trail *trail, bool is_entity, tld_guid guid)
{
    return is_entity ? is_followed(trail, guid) : marks_of(trail, guid) != 0;
}

/* Returns how many relationships were kept. */
static size_t mark_used(struct trail *trail)
{
    size_t kept = 0;
    for (size_t i = 0; i < tld_model_count(trail->model, TLD_RECORD_RELATIONSHIP); i++) {
        const tld_relationship link = tld_model_relationship(trail->model, i);
        if (!keeps_relationship(trail, &link))
            continue;
        kept++;
        mark(trail, link.guid, USED);
        if (!tld_guid_map_get(&trail->graph.node_by_guid, link.tail))
            mark(trail, link.tail, USED);
        if (link.attribute)
            mark(trail, link.attribute, USED);
    }
    return kept;
}

static void mark_class_names(struct trail *trail)
{
    for (size_t i = 0; i < tld_model_count(trail->model, TLD_RECORD_EVENT_CLASS); i++) {
        const tld_event_class event_class = tld_model_event_class(trail->model, i);
        if (event_class.has_name && is_followed(trail, event_class.name_guid))
            mark(trail, event_class.guid, USED);
        if (event_class.has_name && marks_of(trail, event_class.guid))
            mark(trail, event_class.name_guid, USED);
    }
}

/* The steps that a profile takes, so that a layer has the same workloads here as in a report. */
static tld_status resolve(tld_graph *graph)
{
    graph->parser = NULL;
    if (!graph->resolver.ended)
        TLD_TRY(tld_resolver_flush(&graph->resolver));
    TLD_TRY(tld_graph_resolve(graph));
    TLD_TRY(tld_attribute_workloads(graph));
    TLD_TRY(tld_judge_inferences(graph));
    return tld_judge_descriptions(graph);
}

tld_status trail_finish(struct trail *trail, const tld_model *model)
{
    trail->model = model;
    TLD_TRY(resolve(&trail->graph));
    find_start(trail);
    follow_uses(trail);
    settle_doubts(trail);
    follow_owned(trail);
    /* Arm NN 20.02 can send the links of a chain in any order. */
    for (size_t round = 0, before = 0; round < LONGEST_CHAIN; round++) {
        const size_t kept = mark_used(trail);
        if (kept == before)
            break;
        before = kept;
    }
    mark_class_names(trail);
    tld_graph_free(&trail->graph);
    trail->graph = (tld_graph){0};
    return trail->failed ? TLD_E_MEMORY : TLD_OK;
}

bool trail_keeps_record(const struct trail *trail, enum tld_record_kind kind, size_t index)
{
    switch (kind) {
    case TLD_RECORD_LABEL:
        return keeps_declaration(trail, false, tld_model_label(trail->model, index).guid);
    case TLD_RECORD_ENTITY:
        return keeps_declaration(trail, true, tld_model_entity(trail->model, index).guid);
    case TLD_RECORD_EVENT_CLASS:
        return keeps_declaration(trail, false, tld_model_event_class(trail->model, index).guid);
    case TLD_RECORD_EVENT:
        return keeps_declaration(trail, false, tld_model_event(trail->model, index).guid);
    default: {
        const tld_relationship link = tld_model_relationship(trail->model, index);
        return keeps_relationship(trail, &link);
    }
    }
}

/* A message of a backend's own is kept if any GUID in it is followed. */
static bool mentions_followed(const struct trail *trail, const tld_message *message)
{
    for (size_t i = 0; i < message->argument_count; i++)
        if (message->arguments[i].type == 'p' && is_followed(trail, message->arguments[i].number))
            return true;
    return false;
}

bool trail_keeps_message(const struct trail *trail, const tld_message *message)
{
    const tld_plan *plan = tld_wire_message_of(message)->plan;
    if (plan->kind == TLD_MESSAGE_OTHER)
        return mentions_followed(trail, message);
    uint64_t field[TLD_MAX_FIELDS];
    tld_standard_fields(plan, message->arguments, field);
    if (plan->kind == TLD_MESSAGE_RELATIONSHIP)
        return keeps_relationship(
            trail, &(tld_relationship){(uint32_t)field[0], field[1], field[2], field[3], field[4]});
    return keeps_declaration(trail, plan->kind == TLD_MESSAGE_ENTITY,
                             field[plan->kind == TLD_MESSAGE_EVENT ? 2 : 0]);
}
