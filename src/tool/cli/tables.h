/*
 * The tables that the options ask of a command, and their printing. Every command gets them here.
 */
#ifndef TLD_CLI_TABLES_H
#define TLD_CLI_TABLES_H

#include "cli/command.h"

enum {
    MOST_TABLES = 16
};

struct chosen_table {
    size_t index; /* among the command's tables */
    tld_view *view;
};

struct tables {
    const struct options *options;
    size_t format; /* among the command's formats: a tld_format, or one of its own */
    struct chosen_table chosen[MOST_TABLES];
    size_t count;
    bool named; /* by --table */
};

/* Checks all the table options, so that a mistake shows before any input is read. */
void tables_choose(struct tables *tables, const struct options *options);
void tables_free(struct tables *tables);

bool tables_include(const struct tables *tables, size_t index);

/* Whether the format is one that people read. */
bool tables_for_people(const struct tables *tables);

/* Adds a table to the default ones, where those are printed and the format holds several. */
void tables_offer(struct tables *tables, size_t index);

/* Leaves a table out if it is only there by default and only people would see it. */
void tables_omit(struct tables *tables, size_t index);

/*
 * Prints the chosen tables to the output. `rows` has an element for each of the command's tables.
 */
void tables_print(const struct tables *tables, const tld_rows *rows);

#endif
