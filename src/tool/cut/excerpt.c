#include "cut/excerpt.h"

#include <stdlib.h>

/* The first two entities are none of the stream's, and always stay. */
enum {
    NOBODY,
    SEVERAL, /* owns the events that more than one entity has */
    FIRST_ENTITY
};

struct excerpt_entity {
    struct period life; /* from its first event to its last */
    uint32_t parent;
    uint32_t other;   /* a second entity that retains it: of an execution, its workload */
    uint8_t kind;     /* the tld_word of its type */
    uint8_t children; /* up to 2: a workload's executions, or the workloads of one layer alone */
    bool has_facts : 1;
    bool is_timed : 1;
    bool is_visited : 1;
    bool in_inference : 1;
    bool is_omitted : 1;
};

static const struct period never = {UINT64_MAX, 0};

static struct period joined(struct period a, struct period b)
{
    return (struct period){TLD_MIN(a.start, b.start), TLD_MAX(a.end, b.end)};
}

static struct excerpt_entity *owner_of(const struct excerpt *excerpt, tld_guid guid)
{
    return &excerpt->entities.at[tld_guid_map_get(&excerpt->owners, guid)];
}

static tld_status give(struct excerpt *excerpt, tld_guid guid, uint32_t owner)
{
    return owner && tld_guid_map_put(&excerpt->owners, guid, owner) ? TLD_OK : TLD_E_MEMORY;
}

/* Finds or adds an entity; NOBODY without memory. */
static uint32_t mention(struct excerpt *excerpt, tld_guid guid)
{
    const uint32_t known = tld_guid_map_get(&excerpt->owners, guid);
    if (known)
        return known;
    const uint32_t id = (uint32_t)excerpt->entities.count;
    const bool added = TLD_APPEND(excerpt->entities, (struct excerpt_entity){never}) &&
                       give(excerpt, guid, id) == TLD_OK;
    return added ? id : NOBODY;
}

static uint32_t mention_in_fact(struct excerpt *excerpt, tld_guid guid)
{
    const uint32_t id = mention(excerpt, guid);
    excerpt->entities.at[id].has_facts = true;
    return id;
}

static tld_status take_entity(void *user, const tld_entity *entity)
{
    return mention(user, entity->guid) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_property(void *user, tld_guid guid, tld_word key, tld_symbol value)
{
    struct excerpt *excerpt = user;
    const uint32_t id = mention_in_fact(excerpt, guid);
    struct excerpt_entity *entity = &excerpt->entities.at[id];
    if (key == TLD_WORD_TYPE && !entity->kind)
        entity->kind = (uint8_t)tld_symbol_word(&excerpt->resolver.symbols, value);
    return id ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_link(void *user, tld_guid head, tld_guid tail, tld_word role)
{
    struct excerpt *excerpt = user;
    const uint32_t retainer = mention_in_fact(excerpt, head);
    const uint32_t id = mention_in_fact(excerpt, tail);
    if (!retainer || !id)
        return TLD_E_MEMORY;
    struct excerpt_entity *entity = &excerpt->entities.at[id];
    if (role == TLD_WORD_CONNECTION || retainer == entity->parent)
        return TLD_OK;
    if (!entity->parent)
        entity->parent = retainer;
    else if (!entity->other)
        entity->other = retainer;
    return TLD_OK;
}

static tld_status take_life(void *user, tld_guid guid, tld_guid event, tld_symbol event_class)
{
    struct excerpt *excerpt = user;
    (void)event_class;
    const uint32_t id = mention_in_fact(excerpt, guid);
    const uint32_t earlier = tld_guid_map_get(&excerpt->owners, event);
    return give(excerpt, event, earlier && earlier != id ? SEVERAL : id);
}

/* Up to Arm NN 20.05 a relationship can be the head of another, which then has the same owner. */
static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    struct excerpt *excerpt = user;
    if (relationship->type == TLD_RELATIONSHIP_DATA)
        return TLD_OK;
    const bool retains = relationship->type == TLD_RELATIONSHIP_RETENTION;
    return give(excerpt, relationship->guid,
                mention(excerpt, retains ? relationship->tail : relationship->head));
}

tld_status excerpt_attach(struct excerpt *excerpt, tld_parser *parser)
{
    static const tld_facts facts = {take_property, take_link, take_life};
    while (excerpt->entities.count < FIRST_ENTITY)
        if (!TLD_APPEND(excerpt->entities, (struct excerpt_entity){never, .is_visited = true}))
            return TLD_E_MEMORY;
    TLD_TRY(tld_resolver_init(&excerpt->resolver, &facts, excerpt));
    TLD_TRY(tld_resolver_attach(&excerpt->resolver, parser));
    TLD_TRY(tld_parser_on_entity(parser, take_entity, excerpt));
    return tld_parser_on_relationship(parser, take_relationship, excerpt);
}

/* An event can come before the link to its entity, so times are read in a second pass. */
static tld_status take_event(void *user, const tld_event *event)
{
    struct excerpt_entity *entity = owner_of(user, event->guid);
    entity->life = joined(entity->life, (struct period){event->timestamp, event->timestamp});
    entity->is_timed = true;
    return TLD_OK;
}

static tld_status attach_events(void *excerpt, tld_parser *parser)
{
    return tld_parser_on_event(parser, take_event, excerpt);
}

static void choose_inferences(struct excerpt *excerpt, struct inference_range range,
                              const tld_profile *profile)
{
    const tld_inference *inference;
    for (size_t i = 0; (inference = tld_profile_inference(profile, i)); i++) {
        struct excerpt_entity *entity = owner_of(excerpt, inference->span.guid);
        if (entity < excerpt->entities.at + FIRST_ENTITY)
            continue;
        entity->kind = TLD_WORD_INFERENCE;
        entity->is_visited = entity->in_inference = true;
        entity->is_omitted = !range_holds(range, inference->number);
        excerpt->omits_asynchronous |= entity->is_omitted && inference->asynchronous;
    }
}

/* An asynchronous inference's last packet can end between an execution and its links. */
static bool is_loose_execution(const struct excerpt_entity *entity)
{
    return !entity->parent && !entity->is_timed && entity[-1].kind == TLD_WORD_EXECUTION &&
           (entity->kind == TLD_WORD_EXECUTION || !entity->has_facts);
}

static void count_child(struct excerpt_entity *entity)
{
    if (entity->children < 2)
        entity->children++;
}

/* Makes each execution's inference its parent, and counts children. */
static void sort_out_links(const struct excerpt *excerpt)
{
    struct excerpt_entity *all = excerpt->entities.at;
    for (uint32_t id = FIRST_ENTITY; id < excerpt->entities.count; id++) {
        struct excerpt_entity *entity = &all[id];
        if (is_loose_execution(entity))
            entity->parent = id - 1;
        if (all[entity->other].kind == TLD_WORD_INFERENCE) {
            const uint32_t workload = entity->parent;
            entity->parent = entity->other;
            entity->other = workload;
        }
        if (entity->kind == TLD_WORD_EXECUTION)
            count_child(&all[entity->other]);
        else if (entity->kind == TLD_WORD_WORKLOAD && !entity->other)
            count_child(&all[entity->parent]);
    }
}

/* Entities may nest deeply or in a cycle, so this does not recurse, and visits each once. */
static void follow_ancestors(struct excerpt_entity *all, uint32_t id)
{
    uint32_t top = id;
    size_t steps = 0;
    for (; !all[top].is_visited; top = all[top].parent, steps++)
        all[top].is_visited = true;
    for (; steps > 0; id = all[id].parent, steps--) {
        all[id].in_inference = all[top].in_inference;
        all[id].is_omitted = all[top].is_omitted;
    }
}

/* Only an input or an output has several workloads of its own, and each of those runs once. */
static bool is_for_one_inference(const struct excerpt_entity *all,
                                 const struct excerpt_entity *workload)
{
    return workload->kind == TLD_WORD_WORKLOAD && !workload->other && workload->children < 2 &&
           workload->parent && all[workload->parent].children == 2;
}

/* One that never ran, as in a failed inference, was declared just before its inference. */
static void choose_workloads(const struct excerpt *excerpt)
{
    struct excerpt_entity *all = excerpt->entities.at;
    bool next_is_omitted = false;
    for (size_t id = excerpt->entities.count; id-- > FIRST_ENTITY;) {
        struct excerpt_entity *entity = &all[id];
        if (!is_for_one_inference(all, entity))
            next_is_omitted = entity->kind == TLD_WORD_INFERENCE && entity->is_omitted;
        else if (entity->children == 0)
            entity->is_omitted = next_is_omitted;
        if (entity->kind == TLD_WORD_EXECUTION && is_for_one_inference(all, &all[entity->other]))
            all[entity->other].is_omitted = entity->is_omitted;
    }
}

static bool is_chosen_by_time(const struct excerpt_entity *entity)
{
    return entity->is_timed && !entity->in_inference &&
           (entity->kind < TLD_WORD_NETWORK || entity->kind > TLD_WORD_WORKLOAD);
}

/* A region that stays keeps those above it, since they are part of its name. */
static void choose_regions(const struct excerpt *excerpt)
{
    struct excerpt_entity *all = excerpt->entities.at;
    const struct period period = excerpt->period;
    for (size_t id = FIRST_ENTITY; id < excerpt->entities.count; id++)
        if (is_chosen_by_time(&all[id]))
            all[id].is_omitted = all[id].life.end < period.start || all[id].life.start > period.end;
    for (size_t id = FIRST_ENTITY; id < excerpt->entities.count; id++)
        if (is_chosen_by_time(&all[id]) && !all[id].is_omitted)
            for (uint32_t above = all[id].parent; all[above].is_omitted; above = all[above].parent)
                all[above].is_omitted = false;
}

tld_status excerpt_choose(struct excerpt *excerpt, struct inference_range range,
                          const tld_profile *profile, const struct tape *tape)
{
    struct excerpt_entity *all = excerpt->entities.at;
    TLD_TRY(tape_play(tape, attach_events, excerpt));
    choose_inferences(excerpt, range, profile);
    sort_out_links(excerpt);
    excerpt->period = never;
    for (uint32_t id = FIRST_ENTITY; id < excerpt->entities.count; id++) {
        follow_ancestors(all, id);
        if (all[id].in_inference && !all[id].is_omitted)
            excerpt->period = joined(excerpt->period, all[id].life);
    }
    choose_workloads(excerpt);
    choose_regions(excerpt);
    return TLD_OK;
}

bool excerpt_omits(const struct excerpt *excerpt, tld_guid guid)
{
    return excerpt->entities.count > 0 && owner_of(excerpt, guid)->is_omitted;
}

void excerpt_free(struct excerpt *excerpt)
{
    tld_resolver_free(&excerpt->resolver);
    free(excerpt->entities.at);
    tld_guid_map_free(&excerpt->owners);
}
