#include "graph/resolver.h"

#include <stdlib.h>

#include "base/compiler.h"

tld_status tld_resolver_init(tld_resolver *resolver, const tld_facts *facts, void *user)
{
    *resolver = (tld_resolver){.facts = facts, .user = user};
    return tld_symbols_init(&resolver->symbols);
}

void tld_resolver_free(tld_resolver *resolver)
{
    tld_symbols_free(&resolver->symbols);
    free(resolver->postponed.at);
    free(resolver->halves.at);
    tld_map_free(&resolver->half_by_subject);
    tld_map_free(&resolver->half_by_head);
}

/* States what a relationship with an attribute means. */
TLD_INLINE tld_status state(tld_resolver *resolver, const tld_relationship *relationship)
{
    const tld_facts *facts = resolver->facts;
    if (relationship->type == TLD_RELATIONSHIP_RETENTION && !facts->link)
        return TLD_OK;
    const tld_symbol attribute = tld_symbols_mention(&resolver->symbols, relationship->attribute);
    if (!attribute)
        return TLD_E_MEMORY;
    const tld_word word = tld_symbol_word(&resolver->symbols, attribute);
    if (word == TLD_WORD_UNKNOWN && !resolver->ended)
        return TLD_APPEND(resolver->postponed, *relationship) ? TLD_OK : TLD_E_MEMORY;

    switch (relationship->type) {
    case TLD_RELATIONSHIP_RETENTION:
        return facts->link(resolver->user, relationship->head, relationship->tail, word);
    case TLD_RELATIONSHIP_EXECUTION:
        return facts->life(resolver->user, relationship->head, relationship->tail, attribute);
    case TLD_RELATIONSHIP_LABEL: {
        const tld_symbol value = tld_symbols_mention(&resolver->symbols, relationship->tail);
        return value ? facts->property(resolver->user, relationship->head, word, value)
                     : TLD_E_MEMORY;
    }
    default:
        return TLD_OK;
    }
}

/* What the second half of a pair has for its head: the event, or the first half itself. */
static tld_guid subject_of(const tld_half *first)
{
    return first->type == TLD_RELATIONSHIP_EXECUTION ? first->tail : first->guid;
}

static bool is_pair(const tld_half *first, const tld_half *second)
{
    const bool types_match =
        (first->type == TLD_RELATIONSHIP_LABEL && second->type == TLD_RELATIONSHIP_LABEL) ||
        (first->type == TLD_RELATIONSHIP_EXECUTION && second->type == TLD_RELATIONSHIP_DATA);
    return first->open && second->open && types_match && second->head == subject_of(first);
}

/* The second half's tail is what a later release would have sent as the first's attribute. */
static tld_status join(tld_resolver *resolver, tld_half *first, tld_half *second)
{
    first->open = false;
    second->open = second->type == TLD_RELATIONSHIP_DATA; /* several entities can share an event */
    return state(resolver, &(tld_relationship){first->type, first->guid, first->head, first->tail,
                                               second->tail, true});
}

static tld_status set_aside(tld_resolver *resolver, const tld_half *half)
{
    if (!TLD_APPEND(resolver->halves, *half))
        return TLD_E_MEMORY;
    const uint32_t number = (uint32_t)resolver->halves.count;
    const bool stored = (half->type == TLD_RELATIONSHIP_DATA ||
                         tld_map_put(&resolver->half_by_subject, subject_of(half), number)) &&
                        (half->type == TLD_RELATIONSHIP_EXECUTION ||
                         tld_map_put(&resolver->half_by_head, half->head, number));
    return stored ? TLD_OK : TLD_E_MEMORY;
}

static tld_status pair_up(tld_resolver *resolver, tld_half half)
{
    tld_half *latest = &resolver->latest;
    if (is_pair(latest, &half))
        return join(resolver, latest, &half);
    if (latest->open)
        TLD_TRY(set_aside(resolver, latest));
    latest->open = false;

    const uint32_t first = tld_map_get(&resolver->half_by_subject, half.head);
    if (first && is_pair(&resolver->halves.at[first - 1], &half))
        return join(resolver, &resolver->halves.at[first - 1], &half);
    const uint32_t second = tld_map_get(&resolver->half_by_head, subject_of(&half));
    if (second && is_pair(&half, &resolver->halves.at[second - 1]))
        return join(resolver, &half, &resolver->halves.at[second - 1]);
    *latest = half;
    return TLD_OK;
}

TLD_NOINLINE static tld_status take_old(tld_resolver *resolver,
                                        const tld_relationship *relationship)
{
    if (relationship->type == TLD_RELATIONSHIP_RETENTION && resolver->facts->link)
        return resolver->facts->link(resolver->user, relationship->head, relationship->tail,
                                     TLD_WORD_UNKNOWN);
    if (relationship->type == TLD_RELATIONSHIP_RETENTION ||
        relationship->type > TLD_RELATIONSHIP_LABEL)
        return TLD_OK;
    return pair_up(resolver, (tld_half){relationship->guid, relationship->head, relationship->tail,
                                        relationship->type, true});
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    return relationship->attribute != 0 ? state(user, relationship) : take_old(user, relationship);
}

/* An event whose class never came still happened to its entity. */
static tld_status state_lone_half(tld_resolver *resolver, const tld_half *half)
{
    if (!half->open || half->type != TLD_RELATIONSHIP_EXECUTION)
        return TLD_OK;
    return resolver->facts->life(resolver->user, half->head, half->tail, 0);
}

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    tld_resolver *resolver = user;
    (void)stream;
    resolver->ended = true;
    for (size_t i = 0; i < resolver->postponed.count; i++)
        TLD_TRY(state(resolver, &resolver->postponed.at[i]));
    for (size_t i = 0; i < resolver->halves.count; i++)
        TLD_TRY(state_lone_half(resolver, &resolver->halves.at[i]));
    TLD_TRY(state_lone_half(resolver, &resolver->latest));
    resolver->postponed.count = 0;
    return TLD_OK;
}

tld_status tld_resolver_attach(tld_resolver *resolver, tld_parser *parser)
{
    TLD_TRY(tld_parser_on_label(parser, tld_symbols_add_label, &resolver->symbols));
    TLD_TRY(tld_parser_on_event_class(parser, tld_symbols_add_class, &resolver->symbols));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, resolver));
    return tld_parser_on_end(parser, take_end, resolver);
}
