/* Counts what is wrong with a graph's nodes, so that each kind of fault is reported once. */
#ifndef TLD_GRAPH_TALLIES_H
#define TLD_GRAPH_TALLIES_H

#include "graph/graph.h"

typedef enum tld_fault {
    TLD_FAULT_NO_NETWORK,
    TLD_FAULT_BACKWARDS,
    TLD_FAULT_UNFINISHED_INFERENCE,
    TLD_FAULT_GAPPED,
    TLD_FAULT_IMPOSSIBLE,
    TLD_FAULT_UNFINISHED_SPAN,
    TLD_FAULT_UNDECLARED_WORKLOAD,
    TLD_FAULT_COUNT
} tld_fault;

/* How often something occurs, and where it first does. */
typedef struct tld_tally {
    uint64_t count;
    uint64_t offset;
} tld_tally;

/* The inferences that failed in one layer, which may be TLD_NONE. */
typedef struct tld_failure {
    tld_id network;
    tld_id layer;
    tld_tally tally;
} tld_failure;

/* All zero is empty. */
typedef struct tld_tallies {
    tld_tally faults[TLD_FAULT_COUNT];
    TLD_ARRAY(tld_failure) failures;
    tld_map failure_by_place; /* the index plus one */
} tld_tallies;

void tld_count_fault(tld_tallies *tallies, tld_fault fault, const tld_node *node);

/* For the execution that failed, whose network and layer are in `span`. Error: TLD_E_MEMORY. */
tld_status tld_count_failure(tld_tallies *tallies, const tld_span *span, const tld_node *execution);

/* Adds them, and the half-declared networks, to the problems of the profile made from the graph. */
tld_status tld_report_tallies(const tld_tallies *tallies, const tld_graph *graph,
                              tld_profile *profile);
void tld_tallies_free(tld_tallies *tallies);

#endif
