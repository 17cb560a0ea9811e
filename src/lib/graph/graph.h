/*
 * A stream's entities, with what the resolver has said of each. References can point forward, so
 * nothing is judged until the stream ends; but each message is folded in and not kept.
 */
#ifndef TLD_GRAPH_GRAPH_H
#define TLD_GRAPH_GRAPH_H

#include <tldecode/profile.h>

#include "base/guid_map.h"
#include "base/packer.h"
#include "graph/resolver.h"

/* An entity's place in the graph's list; 0 is none. */
typedef uint32_t tld_node_id;

enum tld_node_flag {
    TLD_NODE_STARTED = 1 << 0,
    TLD_NODE_ENDED = 1 << 1,
    TLD_NODE_HAS_PARENT = 1 << 2,
    TLD_NODE_HAS_ORIGIN = 1 << 3,
    TLD_NODE_DESCRIBED = 1 << 4, /* something was said of it, besides that it exists */
    TLD_NODE_PLACED = 1 << 5,    /* the profile has it: see `item` */
    TLD_NODE_PLACING = 1 << 6,
    TLD_NODE_AMBIGUOUS = 1 << 7, /* a workload that could be any of several layers' */
};

/* There are millions of these, so fields that are never needed together share their room. */
typedef struct tld_node {
    uint64_t start;
    uint64_t end;
    uint32_t offset_low; /* of its first mention; see tld_node_offset() */
    uint16_t offset_high;
    uint8_t kind; /* the tld_word of its type */
    uint8_t flags;
    uint32_t guid; /* this and the next are packed */
    uint32_t thread;
    tld_node_id parent; /* this and the next are packed GUIDs until the stream ends */
    union {
        tld_node_id origin; /* of an inference or an execution: what it is an execution of */
        tld_symbol backend; /* of a workload, and then of its layer */
        tld_id inference;   /* of a region, once it is placed */
    };
    tld_symbol name;
    union {
        tld_symbol type; /* until the stream ends */
        tld_id item;     /* once it is placed: its network, inference or (for any other) layer */
    };
} tld_node;

/* A retention that is not simply an inference's or an execution's. */
typedef struct tld_link {
    tld_node_id head; /* a packed GUID until the stream ends */
    tld_node_id tail;
    tld_symbol backend; /* the tail's at the time */
    tld_word role;
} tld_link;

typedef struct tld_moment {
    tld_event event;
    bool unclaimed; /* no entity has it yet */
} tld_moment;

typedef struct tld_life {
    tld_guid event;
    tld_node_id node;
    tld_word edge;
} tld_life;

enum {
    TLD_RECENT_EVENTS = 1024
};

typedef struct tld_graph {
    tld_resolver resolver;
    const tld_parser *parser;
    TLD_ARRAY(tld_node) nodes;        /* in order of appearance, after one that stands for none */
    TLD_ARRAY(tld_node_id) structure; /* once settled: the networks, layers and inferences */
    TLD_ARRAY(tld_link) links;        /* in stream order */
    tld_guid_map node_by_guid;
    tld_packer ids;
    tld_guid last_guid; /* most facts are about the same entity as the one before */
    tld_node_id last_node;
    /* An event is nearly always claimed at once, so only those that are not outlive this cache. */
    tld_moment recent[TLD_RECENT_EVENTS];
    TLD_ARRAY(tld_event) unclaimed;
    tld_guid_map unclaimed_by_guid; /* the index plus one */
    TLD_ARRAY(tld_life) early;      /* claims of events that had not come */
} tld_graph;

/* `graph` is all zero, and stays where it is. */
tld_status tld_graph_attach(tld_graph *graph, tld_parser *parser);

/* Once the stream has ended: gives each node its kind, and turns every reference into a node. */
tld_status tld_graph_settle(tld_graph *graph);
void tld_graph_free(tld_graph *graph);

static inline uint64_t tld_node_offset(const tld_node *node)
{
    return (uint64_t)node->offset_high << 32 | node->offset_low;
}

/* Whether it is a named entity of some kind that is not Arm NN's own. */
static inline bool tld_is_region(const tld_node *node)
{
    return node->name && (node->kind < TLD_WORD_NETWORK || node->kind > TLD_WORD_EXECUTION);
}

static inline const char *tld_graph_text(const tld_graph *graph, tld_symbol symbol)
{
    return tld_symbol_text(&graph->resolver.symbols, symbol);
}

#endif
