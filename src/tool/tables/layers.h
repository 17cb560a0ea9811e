/* A row for each layer and region, by network and then from the heaviest. */
#ifndef TLD_TABLES_LAYERS_H
#define TLD_TABLES_LAYERS_H

#include "tables/table.h"

#define LAYER_COLUMNS(X)                                                                           \
    X(LAYER_NETWORK, "network", NUMBER, CONTEXT, "its network's number")                           \
    X(LAYER_INDEX, "index", NUMBER, 0, "its number in that network")                               \
    X(LAYER_NAME, "layer", TEXT, 0, "its name as recorded, which may repeat or be empty")          \
    X(LAYER_BACKEND, "backend", TEXT, CONTEXT, "what runs it")                                     \
    X(LAYER_COUNT, "count", NUMBER, CONTEXT | LESSER, "how often it ran")                          \
    X(LAYER_TOTAL, "total_ns", DURATION, LESSER, "the time of all those runs")                     \
    X(LAYER_SHARE, "share", PERCENT, 0, "its part of the network's workload time")                 \
    X(LAYER_MIN, "min_ns", DURATION, LESSER, "the fastest run")                                    \
    X(LAYER_MEDIAN, "median_ns", DURATION, 0, "the median run")                                    \
    X(LAYER_MEAN, "mean_ns", DURATION, DETAIL, "the mean run")                                     \
    X(LAYER_P95, "p95_ns", DURATION, 0, "the 95th percentile")                                     \
    X(LAYER_MAX, "max_ns", DURATION, LESSER, "the slowest run")                                    \
    X(LAYER_STDDEV, "stddev_ns", DURATION, DETAIL, "the standard deviation of the runs")           \
    X(LAYER_PARENT, "parent", NUMBER, 0, "the index of what a region is under")                    \
    X(LAYER_SELF, "self_ns", DURATION, 0, "the total, less that of the regions under it")          \
    X(LAYER_KERNEL, "kernel_ns", DURATION, 0, "the total of its kernels")                          \
    X(LAYER_OPERATOR, "operator", TEXT, LESSER, "what kind of layer it is, if that is known")      \
    X(LAYER_INPUT, "input_shape", TEXT, DETAIL, "the shape of its first input, such as 1x32x32x3") \
    X(LAYER_OUTPUT, "output_shape", TEXT, LESSER, "the shape of its first output")                 \
    X(LAYER_DATA_TYPE, "data_type", TEXT, DETAIL, "the type of that output")                       \
    X(LAYER_METHOD, "method", TEXT, LESSER, "how the backend computes a convolution")              \
    X(LAYER_MACS, "macs", AMOUNT, LESSER, "its multiply-accumulates in one inference")             \
    X(LAYER_MACS_PER_S, "macs_per_s", AMOUNT, LESSER, "how many it does a second, at its median")  \
    X(LAYER_P99, "p99_ns", DURATION, DETAIL, "the 99th percentile")                                \
    X(LAYER_MEDIAN_SHARE, "median_share", PERCENT, DETAIL,                                         \
      "its share with every layer at its median")
COLUMN_IDS(LAYER_COLUMNS);

#endif
