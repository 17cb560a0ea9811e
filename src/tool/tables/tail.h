/* Where the slowest 5 % of inferences lost their time, by network and then from the largest loss.
 */
#ifndef TLD_TABLES_TAIL_H
#define TLD_TABLES_TAIL_H

#include "tables/table.h"

#define TAIL_COLUMNS(X)                                                                            \
    X(TAIL_NETWORK, "network", NUMBER, CONTEXT, "the network's number")                            \
    X(TAIL_INDEX, "index", NUMBER, 0, "the layer's number in it; missing for overhead")            \
    X(TAIL_LAYER, "layer", TEXT, 0, "its name")                                                    \
    X(TAIL_EXCESS, "excess_ns", DURATION, 0, "its mean time beyond its median, in the slowest 5%") \
    X(TAIL_SHARE, "share", PERCENT, 0, "its part of the network's excess")
COLUMN_IDS(TAIL_COLUMNS);

#endif
