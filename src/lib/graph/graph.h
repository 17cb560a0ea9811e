/*
 * A stream's entities, each with the resolver's facts about it. A reference may come before what it
 * refers to, so references stay GUIDs until tld_graph_resolve() is called: at the end of the
 * stream, and for each instalment of a long one (graph/instalment.h).
 */
#ifndef TLD_GRAPH_GRAPH_H
#define TLD_GRAPH_GRAPH_H

#include <tldecode/profile.h>

#include "base/guid_map.h"
#include "base/packer.h"
#include "graph/resolver.h"

/* An index into the graph's nodes; 0 is none. */
typedef uint32_t tld_node_id;

enum tld_node_flag {
    TLD_NODE_STARTED = 1 << 0,
    TLD_NODE_ENDED = 1 << 1,
    TLD_NODE_HAS_PARENT = 1 << 2,
    TLD_NODE_HAS_ORIGIN = 1 << 3,
    TLD_NODE_DESCRIBED = 1 << 4, /* it has a property, a parent or an event */
    TLD_NODE_VISITED = 1 << 5,   /* a region that is in the profile, or is being added to it */
    TLD_NODE_AMBIGUOUS = 1 << 6, /* a workload that could be any of several layers' */
    /* Of an inference; see tld_judge_inferences(). */
    TLD_NODE_FAILED = 1 << 7,
    TLD_NODE_ASYNCHRONOUS = 1 << 8, /* also of an execution that was, for that reason, half sent */
    TLD_NODE_GAPPED = 1 << 9,       /* some of its executions are missing, wholly or in part */
    TLD_NODE_IMPOSSIBLE = 1 << 10,  /* one of its executions lies outside it */
    /* See tld_judge_descriptions(). */
    TLD_NODE_FEEDS = 1 << 11, /* this and the next two are of a layer */
    TLD_NODE_IS_FED = 1 << 12,
    TLD_NODE_COMPUTES = 1 << 13,      /* it has a workload that was described with the network */
    TLD_NODE_HALF_DECLARED = 1 << 14, /* a network */
    TLD_NODE_EXPORTED = 1 << 15,      /* the workload of an exported output */
};

/* There are millions of these, so fields that are never needed together share their room. */
typedef struct tld_node {
    uint64_t start;
    uint64_t end;
    uint32_t offset_low; /* of its first mention; see tld_node_offset() */
    uint8_t offset_high;
    uint8_t kind; /* the tld_word of its type */
    uint16_t flags;
    uint32_t guid; /* this and the next are packed: see base/packer.h */
    uint32_t thread;
    tld_node_id parent; /* this and the next are packed GUIDs until it is resolved */
    union {
        tld_node_id origin; /* of an inference or an execution: what it is an execution of */
        tld_symbol backend; /* of a workload, and then of its layer */
        tld_id inference;   /* of a region, once it is in the profile */
    };
    tld_symbol name;
    union {
        tld_symbol type; /* until it is resolved */
        tld_id item; /* afterwards: its network, inference or layer in the profile, or TLD_NONE */
    };
} tld_node;

/* A retention that could not be stored as a node's parent or origin when it came. */
typedef struct tld_link {
    tld_node_id head; /* a packed GUID until it is resolved */
    tld_node_id tail;
    tld_symbol backend; /* the tail's backend when the link came */
    tld_word role;
} tld_link;

typedef struct tld_recent_event {
    tld_event event;
    bool unclaimed; /* no entity has referred to it yet */
} tld_recent_event;

/* Says that an event is the start or the end of a node. */
typedef struct tld_event_link {
    tld_guid event;
    tld_node_id node;
    tld_word edge;
} tld_event_link;

/* How the end of an inference came. */
typedef struct tld_ending {
    tld_guid event;
    tld_node_id inference;
    bool next_in_count;  /* its event took the first GUID after the start of something */
    bool next_in_packet; /* it follows the start of something, within one packet */
} tld_ending;

/* A label of a layer, such as its operator. */
typedef struct tld_attribute {
    tld_guid entity;
    tld_word key;
    tld_symbol value;
} tld_attribute;

/* What the instalments so far have shown of a network. */
typedef struct tld_network_history {
    uint64_t described_until; /* the offset of the next network or inference, or 0 */
    tld_guid first_inference;
    uint32_t most_inner; /* see inferences.c */
    bool any_asynchronous;
    bool has_run;
    bool is_whole; /* an instalment's inferences showed that its description is */
} tld_network_history;

typedef TLD_ARRAY(tld_node) tld_node_list;
typedef TLD_ARRAY(tld_link) tld_link_list;
typedef TLD_ARRAY(tld_event_link) tld_event_link_list;
typedef TLD_ARRAY(tld_ending) tld_ending_list;

enum {
    TLD_RECENT_EVENTS = 1024
};

typedef struct tld_graph {
    tld_resolver resolver;
    const tld_parser *parser;         /* for offsets; NULL once it may have been freed */
    tld_node_list nodes;              /* in order of appearance, after one that stands for none */
    TLD_ARRAY(tld_node_id) structure; /* once resolved: the networks, layers and inferences */
    tld_link_list links;              /* in stream order */
    tld_guid_map node_by_guid;
    tld_packer ids;
    tld_guid last_guid; /* most facts are about the same entity as the one before */
    tld_node_id last_node;
    /* To save memory, an event is kept beyond this window only if no entity has referred to it. */
    tld_recent_event recent[TLD_RECENT_EVENTS];
    TLD_ARRAY(tld_event) unclaimed;
    tld_guid_map unclaimed_by_guid; /* the index plus one */
    tld_event_link_list early;      /* references to events that had not come yet */
    tld_ending_list endings;
    TLD_ARRAY(tld_attribute) attributes;
    tld_guid last_start; /* the latest event that started anything */
    bool just_started;   /* since then nothing has ended, and no packet has begun */
    size_t mentioned;    /* once resolved: the nodes from here on are known only as heads */
    /* These last from one instalment to the next. */
    TLD_ARRAY(tld_network_history) networks;
    tld_map network_by_guid; /* the index plus one */
    size_t old_links;        /* how many there were after the last */
    bool is_threaded;        /* several threads have run inferences */
} tld_graph;

/* `graph` starts all zero, and must not move afterwards. */
tld_status tld_graph_attach(tld_graph *graph, tld_parser *parser);

/* Gives the nodes the kinds and times that came after the facts that refer to them. */
tld_status tld_graph_catch_up(tld_graph *graph);

/* Does that, and turns every reference into a node. The graph then takes no more facts. */
tld_status tld_graph_resolve(tld_graph *graph);
void tld_graph_free(tld_graph *graph);

static inline uint64_t tld_node_offset(const tld_node *node)
{
    return (uint64_t)node->offset_high << 32 | node->offset_low;
}

static inline tld_guid tld_node_guid(const tld_graph *graph, const tld_node *node)
{
    return tld_unpack(&graph->ids, node->guid);
}

/* Finds or starts one, which lasts until the next call. NULL without memory. */
tld_network_history *tld_find_history(tld_graph *graph, tld_guid network);

/* That of a network in a resolved graph. */
static inline tld_network_history *tld_history_of(const tld_graph *graph, const tld_node *network)
{
    return &graph->networks
                .at[tld_map_get(&graph->network_by_guid, tld_node_guid(graph, network)) - 1];
}

static inline bool tld_node_has(const tld_node *node, unsigned flags)
{
    return (node->flags & flags) == flags;
}

/* Whether it has a start, and an end that is no earlier. */
static inline bool tld_node_is_timed(const tld_node *node)
{
    return tld_node_has(node, TLD_NODE_STARTED | TLD_NODE_ENDED) && node->end >= node->start;
}

/* Whether an inference ran to its end, and all that Arm NN sends of it arrived. */
static inline bool tld_node_is_finished(const tld_node *inference)
{
    return tld_node_is_timed(inference) &&
           !(inference->flags & (TLD_NODE_FAILED | TLD_NODE_GAPPED | TLD_NODE_IMPOSSIBLE));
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

/*
 * In a resolved graph, sets each workload's `parent` to its layer and each layer's `backend` to its
 * first workload's. A workload whose layer cannot be told keeps no parent, and is marked
 * TLD_NODE_AMBIGUOUS. Error: TLD_E_MEMORY.
 */
tld_status tld_attribute_workloads(tld_graph *graph);

/*
 * After that, sets the flags that say how each inference went. One that only its executions
 * mention becomes an inference too. Error: TLD_E_MEMORY.
 */
tld_status tld_judge_inferences(tld_graph *graph);

/*
 * After that, marks the networks whose description stops part-way, and gives the workloads of
 * exported outputs their layers. Error: TLD_E_MEMORY.
 */
tld_status tld_judge_descriptions(tld_graph *graph);

/*
 * Once its layers are in the profile, gives the inputs, constants and outputs their operators.
 * Error: TLD_E_MEMORY.
 */
tld_status tld_name_roles(tld_profile *profile, const tld_graph *graph);

/* Then gives the layers their attributes. The map holds ids plus one. Error: TLD_E_MEMORY. */
tld_status tld_describe_layers(tld_profile *profile, const tld_graph *graph,
                               const tld_map *layer_by_guid);

#endif
