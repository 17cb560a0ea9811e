/*
 * Moves the inferences that are complete from a graph to its profile while the stream goes on, so
 * that the graph holds only the networks' descriptions and the latest inferences.
 *
 * fates.c chooses what goes. instalment.c then treats that, with the descriptions, as if it were a
 * whole stream, and puts the rest back. A short stream ends before its first instalment.
 */
#ifndef TLD_GRAPH_INSTALMENT_H
#define TLD_GRAPH_INSTALMENT_H

#include "graph/populate.h"

typedef enum tld_fate {
    TLD_STAYS,
    TLD_SHARED, /* it stays, and the instalment sees it too, as with a layer */
    TLD_RETIRES
} tld_fate;

/* How long an inference waits before it retires. */
typedef struct tld_retirement {
    size_t margin; /* entities: how far behind its inference a late packet is still looked for */
    size_t most_waiting; /* entities, or loose facts of one kind, if memory is bounded */
    bool is_eager;       /* someone is waiting, so what looks complete goes at once */
    bool is_bounded;     /* what never completes goes in the end too */
} tld_retirement;

/* Stores a tld_fate for each node of a graph that is not resolved. Error: TLD_E_MEMORY. */
tld_status tld_choose_fates(tld_graph *graph, tld_retirement policy, uint8_t *fates);

/* How much the graph holds, in entities and loose facts. */
static inline size_t tld_graph_size(const tld_graph *graph)
{
    return graph->nodes.count + graph->links.count + graph->unclaimed.count + graph->early.count +
           graph->resolver.postponed.count + graph->resolver.unpaired.count;
}

/*
 * To be called between two packets. After an error the graph can only be freed.
 * Errors: TLD_E_MEMORY; what a watcher of the profile returned.
 */
tld_status tld_retire_inferences(tld_filling *filling, tld_graph *graph, tld_retirement policy);

#endif
