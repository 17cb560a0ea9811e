/* Puts a settled graph's entities into a profile, through its builder. */
#ifndef TLD_GRAPH_POPULATE_H
#define TLD_GRAPH_POPULATE_H

#include "graph/graph.h"
#include "profile/store.h"

/* How often something is wrong, and where it first was. */
typedef struct tld_finding {
    uint64_t count;
    uint64_t offset;
} tld_finding;

typedef struct tld_placer {
    tld_graph *graph;
    tld_profile *profile;
    tld_id stray_network; /* for what names no network at all, or TLD_NONE */
    uint32_t last_thread; /* packed */
    tld_id last_thread_id;
    TLD_ARRAY(tld_node_id) path; /* scratch for regions */
    tld_finding unfinished_inferences;
    tld_finding unfinished_spans;
    tld_finding backwards;
    tld_finding without_network;
} tld_placer;

/* These return TLD_E_MEMORY or TLD_OK. */
tld_status tld_place_graph(tld_graph *graph, tld_profile *profile);

/* Adds a node's life as a span with the given place, or counts it as unfinished. */
tld_status tld_place_span(tld_placer *placer, const tld_node *node, tld_span place);

/* Where an execution's time belongs; the network is TLD_NONE if nothing says. */
tld_span tld_execution_place(const tld_placer *placer, const tld_node *execution);

/* Adds a named entity that is none of Arm NN's own kinds, after those above it. */
tld_status tld_place_region(tld_placer *placer, tld_node_id id);

#endif
