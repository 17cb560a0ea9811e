/* A row for each timed step that is no layer's workload, after the one that it is part of. */
#ifndef TLD_TABLES_STAGES_H
#define TLD_TABLES_STAGES_H

#include "tables/table.h"

#define STAGE_COLUMNS(X)                                                                           \
    X(STAGE_NETWORK, "network", NUMBER, CONTEXT, "the network's number")                           \
    X(STAGE_NAME, "stage", TEXT, 0, "load, optimize, or an event's label as recorded")             \
    X(STAGE_PARENT, "parent", TEXT, 0, "the stage or layer whose time includes it, or inference")  \
    X(STAGE_COUNT, "count", NUMBER, 0, "how often it ran")                                         \
    X(STAGE_TOTAL, "total_ns", DURATION, 0, "the time of all those runs")                          \
    X(STAGE_MEDIAN, "median_ns", DURATION, 0, "the median run")
COLUMN_IDS(STAGE_COLUMNS);

#endif
