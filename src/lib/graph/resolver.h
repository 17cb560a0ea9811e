/*
 * Turns either generation of the graph into one set of facts. Release differences end here.
 *
 * From Arm NN 20.08 a relationship's attribute says what it means. Before, a second relationship
 * does, and the resolver pairs the two in whatever order they come.
 */
#ifndef TLD_GRAPH_RESOLVER_H
#define TLD_GRAPH_RESOLVER_H

#include "graph/symbols.h"

/* Where facts go. A symbol's text may come later in the stream; a word is final. */
typedef struct tld_facts {
    /* The entity's name, type, backend or other `key` is `value`. */
    tld_status (*property)(void *user, tld_guid entity, tld_word key, tld_symbol value);
    /*
     * `head` holds `tail`. Old streams give no role: there, the types at the ends tell. May be
     * NULL.
     */
    tld_status (*link)(void *user, tld_guid head, tld_guid tail, tld_word role);
    /* An event of that class, or of none if it is 0, happened to the entity. */
    tld_status (*life)(void *user, tld_guid entity, tld_guid event, tld_symbol event_class);

} tld_facts;

/* An old relationship that says half of a fact. */
typedef struct tld_half {
    tld_guid guid, head, tail;
    uint32_t type;
    bool open; /* its other half has not come */
} tld_half;

typedef struct tld_resolver {
    tld_symbols symbols;
    const tld_facts *facts;
    void *user;
    TLD_ARRAY(tld_relationship) postponed; /* until their attribute is declared */
    bool ended;
    /* Halves nearly always come together, so the latest is kept out of the maps. */
    tld_half latest;
    TLD_ARRAY(tld_half) halves;
    tld_map half_by_subject; /* by what a second half would describe: the index plus one */
    tld_map half_by_head;
} tld_resolver;

tld_status tld_resolver_init(tld_resolver *resolver, const tld_facts *facts, void *user);
tld_status tld_resolver_attach(tld_resolver *resolver, tld_parser *parser);
void tld_resolver_free(tld_resolver *resolver);

#endif
