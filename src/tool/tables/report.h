/* The tables of `report`: their columns, and their rows from a profile. */
#ifndef TLD_TABLES_REPORT_H
#define TLD_TABLES_REPORT_H

#include <tldecode/profile.h>

#include "cli/command.h"

enum report_table {
    REPORT_SUMMARY,
    REPORT_LAYERS,
    REPORT_COUNTER_TOTALS,
    REPORT_BACKENDS,
    REPORT_KERNELS,
    REPORT_INFERENCES,
    REPORT_SPANS,
    REPORT_TABLE_COUNT
};

extern const struct table report_tables[REPORT_TABLE_COUNT];

/* A table's rows, as the ids of the items that they show. */
struct report_rows {
    const tld_profile *profile;
    tld_id *ids;
    tld_rows rows;
    bool brief; /* set by the caller to leave out a self time that only repeats the total */
};

/* `rows` must stay where it is until report_rows_free(). */
void report_rows_init(struct report_rows *rows, enum report_table table,
                      const tld_profile *profile);
void report_rows_free(struct report_rows *rows);

#endif
