/* A row for each kind of layer, by network and then from the heaviest. */
#ifndef TLD_TABLES_OPERATORS_H
#define TLD_TABLES_OPERATORS_H

#include "tables/table.h"

#define OPERATOR_COLUMNS(X)                                                                        \
    X(OPERATOR_NETWORK, "network", NUMBER, CONTEXT, "the network's number")                        \
    X(OPERATOR_NAME, "operator", TEXT, 0, "the kind of layer; missing for those of unknown kind")  \
    X(OPERATOR_LAYERS, "layers", NUMBER, 0, "how many layers are of that kind")                    \
    X(OPERATOR_MEDIAN, "median_ns", DURATION, 0, "their time together, in the median inference")   \
    X(OPERATOR_TOTAL, "total_ns", DURATION, LESSER, "the time of all their runs")                  \
    X(OPERATOR_SHARE, "share", PERCENT, 0, "their part of the network's workload time")            \
    X(OPERATOR_MACS, "macs", AMOUNT, LESSER, "their multiply-accumulates in one inference")        \
    X(OPERATOR_P95, "p95_ns", DURATION, 0, "the 95th percentile of their time together")           \
    X(OPERATOR_MEDIAN_SHARE, "median_share", PERCENT, DETAIL,                                      \
      "their share with every operator at its median")
COLUMN_IDS(OPERATOR_COLUMNS);

#endif
