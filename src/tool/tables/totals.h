/* The time of each backend and of each kernel, from the heaviest. */
#ifndef TLD_TABLES_TOTALS_H
#define TLD_TABLES_TOTALS_H

#include "tables/table.h"

#define TOTAL_COLUMNS(X, what)                                                                     \
    X(TOTAL_NAME, what, TEXT, 0, "its name")                                                       \
    X(TOTAL_COUNT, "count", NUMBER, 0, "how often it ran")                                         \
    X(TOTAL_TIME, "total_ns", DURATION, 0, "the time of all those runs")                           \
    X(TOTAL_SHARE, "share", PERCENT, 0, "its part of the time of them all")
#define BACKEND_COLUMNS(X)                                                                         \
    TOTAL_COLUMNS(X, "backend")                                                                    \
    X(BACKEND_INSERTED, "inserted_ns", DURATION, 0, "how much of that is copies and conversions")
#define KERNEL_COLUMNS(X) TOTAL_COLUMNS(X, "kernel")
COLUMN_IDS(BACKEND_COLUMNS);

#endif
