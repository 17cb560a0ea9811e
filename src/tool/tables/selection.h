/* The tables that a user has asked for, and how they are to be printed. */
#ifndef TLD_TABLES_SELECTION_H
#define TLD_TABLES_SELECTION_H

#include "base/writer.h"
#include "tables/table.h"

enum {
    MOST_TABLES = 48
};

struct selected_table {
    const struct table *table;
    tld_view *view;
    struct rows rows; /* once the selection is open */
    bool hidden;
    /* With --guid or --normalize, `rows.all` may be only these of `unfiltered`. */
    tld_rows unfiltered;
    TLD_ARRAY(size_t) kept;
};

/* All zero is empty. */
struct selection {
    struct selected_table tables[MOST_TABLES]; /* ended by one whose `table` is NULL */
    size_t count;
    bool named;   /* the user listed the tables */
    bool shaped;  /* the user chose columns, conditions or an order */
    size_t limit; /* of the rows of each table, or SIZE_MAX */
    tld_format format;
    unsigned flags; /* a set of enum tld_print_flag */
    size_t width;   /* this and the next are the terminal's, or 0 */
    size_t height;
    bool on_terminal;
};

/* The next of a command's tables, from `*at` = 0; NULL after the last. */
const struct table *next_table(const char *command, size_t *at);

/* Does nothing if it is there already. Error: TLD_E_MEMORY. */
tld_status selection_add(struct selection *selection, const struct table *table);
struct selected_table *selection_find(struct selection *selection, const struct table *table);

/* Whether it has tables, in a format that people read. */
bool selection_is_for_people(const struct selection *selection);

/* Lists the rows of each table. selection_close() is due in any case. Errors: as rows_open(). */
tld_status selection_open(struct selection *selection, const struct results *results);
tld_status selection_close(struct selection *selection);

/* Whether a table's rows are records with GUIDs, which a trail chooses among. */
bool table_has_guids(const struct table *table);

/* Which of the model's records a row of `rows.all` shows. */
static inline size_t selected_record(const struct selected_table *selected, size_t row)
{
    return selected->kept.at ? selected->kept.at[row] : row;
}

/* These leave a table out only if it is there by default, and only people would see it. */
void selection_hide(struct selection *selection, const struct table *table);
void selection_hide_empty(struct selection *selection);

tld_status selection_print(const struct selection *selection, tld_writer *out);

/* Prints rows that are none of the selection's, in its format and width but with these flags. */
tld_status print_in_style(tld_writer *out, const struct selection *style, unsigned flags,
                          const tld_schema *schema, const tld_rows *rows);

#endif
