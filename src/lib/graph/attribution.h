/* Decides which layer each workload belongs to. */
#ifndef TLD_GRAPH_ATTRIBUTION_H
#define TLD_GRAPH_ATTRIBUTION_H

#include "graph/graph.h"

/*
 * In a resolved graph, sets each workload's `parent` to its layer and each layer's `backend` to its
 * first workload's. A workload whose layer cannot be told keeps no parent, and is marked
 * TLD_NODE_AMBIGUOUS. Error: TLD_E_MEMORY.
 */
tld_status tld_attribute_workloads(tld_graph *graph);

#endif
