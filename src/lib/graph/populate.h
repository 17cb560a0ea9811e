/* Adds the networks, layers, inferences and spans of a stream's graph to a profile. */
#ifndef TLD_GRAPH_POPULATE_H
#define TLD_GRAPH_POPULATE_H

#include "graph/graph.h"

/* For a graph that has all its facts; afterwards it can only be freed. Error: TLD_E_MEMORY. */
tld_status tld_populate(tld_profile *profile, tld_graph *graph);

#endif
