/* Every table, in the order in which they are printed. X(name) stands for `name_table`. */
#ifndef TLD_TABLES_LIST_H
#define TLD_TABLES_LIST_H

#include "tables/table.h"

/* clang-format off */
#define TABLES(X)                                                                                  \
    X(directory) X(labels) X(entities) X(event_classes) X(events) X(relationships)                 \
    X(streams) X(packets) X(counters) X(samples)                                                   \
    X(summary) X(layers) X(counter_totals) X(backends) X(kernels) X(inferences) X(spans)           \
    X(connections)                                                                                 \
    X(problems)                                                                                    \
    X(diff_summary) X(diff_layers) X(diff_changes)
/* clang-format on */

#define X(name) extern const struct table name##_table;
TABLES(X)
#undef X

#endif
