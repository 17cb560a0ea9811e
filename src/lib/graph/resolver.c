#include "graph/resolver.h"

#include <stdlib.h>

#include "wire/hooks.h"

tld_status tld_resolver_init(tld_resolver *resolver, const tld_facts *facts, void *user)
{
    *resolver = (tld_resolver){.facts = facts, .user = user};
    return tld_symbols_init(&resolver->symbols);
}

void tld_resolver_forget(tld_resolver *resolver)
{
    resolver->postponed.count = resolver->unpaired.count = 0;
    tld_map_free(&resolver->unpaired_by_subject);
    tld_map_free(&resolver->unpaired_by_head);
}

void tld_resolver_free(tld_resolver *resolver)
{
    tld_symbols_free(&resolver->symbols);
    tld_resolver_forget(resolver);
    free(resolver->postponed.at);
    free(resolver->unpaired.at);
}

/* Delivers the fact that a relationship with an attribute stands for. */
TLD_INLINE tld_status emit_fact(tld_resolver *resolver, const tld_relationship *relationship)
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

/* The head of the second of a pair: the event, or the first relationship itself. */
static tld_guid subject_of(const tld_old_link *first)
{
    return first->type == TLD_RELATIONSHIP_EXECUTION ? first->tail : first->guid;
}

static bool is_pair(const tld_old_link *first, const tld_old_link *second)
{
    const bool types_match =
        (first->type == TLD_RELATIONSHIP_LABEL && second->type == TLD_RELATIONSHIP_LABEL) ||
        (first->type == TLD_RELATIONSHIP_EXECUTION && second->type == TLD_RELATIONSHIP_DATA);
    return first->open && second->open && types_match && second->head == subject_of(first);
}

/* The second's tail is what a later release would have sent as the first's attribute. */
static tld_status join(tld_resolver *resolver, tld_old_link *first, tld_old_link *second)
{
    first->open = false;
    second->open = second->type == TLD_RELATIONSHIP_DATA; /* several entities can share an event */
    return emit_fact(resolver, &(tld_relationship){first->type, first->guid, first->head,
                                                   first->tail, second->tail, true});
}

static tld_status set_aside(tld_resolver *resolver, const tld_old_link *link)
{
    if (!TLD_APPEND(resolver->unpaired, *link))
        return TLD_E_MEMORY;
    const uint32_t number = (uint32_t)resolver->unpaired.count;
    const bool stored = (link->type == TLD_RELATIONSHIP_DATA ||
                         tld_map_put(&resolver->unpaired_by_subject, subject_of(link), number)) &&
                        (link->type == TLD_RELATIONSHIP_EXECUTION ||
                         tld_map_put(&resolver->unpaired_by_head, link->head, number));
    return stored ? TLD_OK : TLD_E_MEMORY;
}

static tld_status pair_up(tld_resolver *resolver, tld_old_link link)
{
    tld_old_link *latest = &resolver->latest;
    if (is_pair(latest, &link))
        return join(resolver, latest, &link);
    if (latest->open)
        TLD_TRY(set_aside(resolver, latest));
    latest->open = false;

    const uint32_t first = tld_map_get(&resolver->unpaired_by_subject, link.head);
    if (first && is_pair(&resolver->unpaired.at[first - 1], &link))
        return join(resolver, &resolver->unpaired.at[first - 1], &link);
    const uint32_t second = tld_map_get(&resolver->unpaired_by_head, subject_of(&link));
    if (second && is_pair(&link, &resolver->unpaired.at[second - 1]))
        return join(resolver, &link, &resolver->unpaired.at[second - 1]);
    *latest = link;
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
    return pair_up(resolver, (tld_old_link){relationship->guid, relationship->head,
                                            relationship->tail, relationship->type, true});
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    return relationship->attribute != 0 ? emit_fact(user, relationship)
                                        : take_old(user, relationship);
}

/* An event whose class never came still happened to its entity. */
static tld_status emit_unpaired(tld_resolver *resolver, const tld_old_link *link)
{
    if (!link->open || link->type != TLD_RELATIONSHIP_EXECUTION)
        return TLD_OK;
    return resolver->facts->life(resolver->user, link->head, link->tail, 0);
}

tld_status tld_resolver_flush(tld_resolver *resolver)
{
    resolver->ended = true;
    for (size_t i = 0; i < resolver->postponed.count; i++)
        TLD_TRY(emit_fact(resolver, &resolver->postponed.at[i]));
    resolver->postponed.count = 0;
    for (size_t i = 0; i < resolver->unpaired.count; i++)
        TLD_TRY(emit_unpaired(resolver, &resolver->unpaired.at[i]));
    return emit_unpaired(resolver, &resolver->latest);
}

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    (void)stream;
    return tld_resolver_flush(user);
}

tld_status tld_resolver_attach(tld_resolver *resolver, tld_parser *parser)
{
    TLD_TRY(tld_symbols_attach(&resolver->symbols, parser));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, resolver));
    return tld_parser_on_end_resolve(parser, take_end, resolver);
}
