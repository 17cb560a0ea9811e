/*
 * Turns relationships into facts about entities. The differences between releases end here.
 *
 * From Arm NN 20.08 a relationship's attribute says what it means. Older releases send a second
 * relationship for that, and the resolver pairs the two in whatever order they come.
 */
#ifndef TLD_GRAPH_RESOLVER_H
#define TLD_GRAPH_RESOLVER_H

#include "graph/symbols.h"

/* The callbacks for facts. A symbol's text may come later in the stream, but a word is final. */
typedef struct tld_facts {
    /* The entity's name, type, backend or other `key` is `value`. */
    tld_status (*property)(void *user, tld_guid entity, tld_word key, tld_symbol value);
    /* `head` retains `tail`. In old streams the role is TLD_WORD_UNKNOWN. May be NULL. */
    tld_status (*link)(void *user, tld_guid head, tld_guid tail, tld_word role);
    /* An event of that class, or of none if it is 0, happened to the entity. */
    tld_status (*life)(void *user, tld_guid entity, tld_guid event, tld_symbol event_class);
} tld_facts;

/* A relationship of the old layout, which means something only as one of a pair. */
typedef struct tld_old_link {
    tld_guid guid, head, tail;
    uint32_t type;
    bool open; /* it still waits for its partner */
} tld_old_link;

typedef struct tld_resolver {
    tld_symbols symbols;
    const tld_facts *facts;
    void *user;
    TLD_ARRAY(tld_relationship) postponed; /* until their attribute is declared */
    bool ended;
    /* The two of a pair are nearly always adjacent, so the latest is kept out of the maps. */
    tld_old_link latest;
    TLD_ARRAY(tld_old_link) unpaired;
    tld_map unpaired_by_subject; /* by the head that its partner would have: the index plus one */
    tld_map unpaired_by_head;
} tld_resolver;

tld_status tld_resolver_init(tld_resolver *resolver, const tld_facts *facts, void *user);
tld_status tld_resolver_attach(tld_resolver *resolver, tld_parser *parser);

/* Delivers the facts that are still held back. The end of the stream calls this. */
tld_status tld_resolver_flush(tld_resolver *resolver);

/* Drops those facts instead. */
void tld_resolver_forget(tld_resolver *resolver);
void tld_resolver_free(tld_resolver *resolver);

#endif
