/* A row for each kernel of each layer, by network and then from the heaviest or as they ran. */
#ifndef TLD_TABLES_LAYER_KERNELS_H
#define TLD_TABLES_LAYER_KERNELS_H

#include "tables/table.h"

#define LAYER_KERNEL_COLUMNS(X)                                                                    \
    X(LAYER_KERNEL_NETWORK, "network", NUMBER, CONTEXT, "its network's number")                    \
    X(LAYER_KERNEL_INDEX, "index", NUMBER, 0, "the layer's number")                                \
    X(LAYER_KERNEL_LAYER, "layer", TEXT, 0, "that layer's name")                                   \
    X(LAYER_KERNEL_NAME, "kernel", TEXT, 0, "a kernel that it runs")                               \
    X(LAYER_KERNEL_COUNT, "count", NUMBER, LESSER, "how often it ran there")                       \
    X(LAYER_KERNEL_TOTAL, "total_ns", DURATION, LESSER, "the time of all those runs")              \
    X(LAYER_KERNEL_MEDIAN, "median_ns", DURATION, 0, "the median run")
COLUMN_IDS(LAYER_KERNEL_COLUMNS);

#endif
