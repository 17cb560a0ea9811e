/* A diff's tables, its few lines for people, and its JUnit cases. */
#ifndef TLD_CLI_DIFF_PRINT_H
#define TLD_CLI_DIFF_PRINT_H

#include "base/writer.h"
#include "cli/tables.h"
#include "compare/verdict.h"

enum diff_table {
    DIFF_SUMMARY,
    DIFF_LAYERS,
    DIFF_CHANGES,
    DIFF_TABLE_COUNT
};

extern const struct table diff_tables[DIFF_TABLE_COUNT];

void print_diff_tables(tld_writer *out, struct tables *tables, const struct diff_result *result);
void print_diff_junit(tld_writer *out, const struct diff_result *result);

#endif
