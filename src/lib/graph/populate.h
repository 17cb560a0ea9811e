/* Adds the networks, layers, inferences and spans of a stream's graph to a profile. */
#ifndef TLD_GRAPH_POPULATE_H
#define TLD_GRAPH_POPULATE_H

#include "graph/tallies.h"

/* What lasts from one instalment of a stream to the next. It starts as zero but for `profile`. */
typedef struct tld_filling {
    tld_profile *profile;
    tld_map network_by_guid; /* each of these holds an id plus one */
    tld_map layer_by_guid;
    tld_id stray_network; /* for whatever names no network at all */
    bool any_asynchronous;
    tld_tallies tallies;
} tld_filling;

/*
 * For a graph that holds whole inferences, and descriptions that it may hold again later. Adds the
 * layers only of networks that have run. Error: TLD_E_MEMORY.
 */
tld_status tld_populate_part(tld_filling *filling, tld_graph *graph);

/* For a graph that has all its facts, and can then only be freed. Error: TLD_E_MEMORY. */
tld_status tld_populate(tld_filling *filling, tld_graph *graph);

void tld_filling_free(tld_filling *filling);

#endif
