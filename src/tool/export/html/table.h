/* The one way in which rows get onto the HTML page. */
#ifndef TLD_EXPORT_HTML_TABLE_H
#define TLD_EXPORT_HTML_TABLE_H

#include "export/html/section.h"

enum {
    HTML_MAX_COLUMNS = 20
};

/* Whatever its role, a column without a single value is left out. */
enum html_role {
    HTML_PLAIN,
    HTML_NAME,    /* what the row is about; it stays in view when the rest scrolls */
    HTML_FACT,    /* goes in small print under the name; its heading joins it to the one before */
    HTML_CONTEXT, /* is left out if it is the same in every row */
    HTML_MAIN,    /* the figure that ranks the rows, and that a fold adds up */
    HTML_SPREAD   /* is left out if it only repeats that figure */
};

struct html_column {
    const char *heading;
    tld_column_type type;
    enum html_role role;
    const char *source; /* its name in a table of report, for html_read_rows() */
    bool holds_names;   /* its text may be as long as a name, and not just a word */
};

struct html_row {
    tld_cell cells[HTML_MAX_COLUMNS];
    const tld_layer *layer; /* that it is about, or NULL */
    size_t place;           /* among the rows as they were added */
};

/* Set the members before `rows`, and zero the rest. */
struct html_table {
    const struct html_section *section;
    const char *kind; /* its class in the page */
    const struct html_column *columns;
    size_t column_count;
    const char *title;   /* NULL if it holds the values of a chart, and is closed at first */
    const char *remark;  /* after the title, or NULL */
    const char *noun;    /* for one row */
    const char *unnamed; /* stands for a missing name, or is NULL */
    size_t limit;        /* of its rows */
    size_t unfolded;     /* how many show at first; 0 for all */
    bool folds_constants;
    /* If set, a name can be opened, and this writes what is inside. */
    void (*put_inside)(const struct html_table *table, const struct html_row *row);
    /* If set, html_read_rows() takes only the rows that this accepts. */
    bool (*accepts)(const struct html_table *table, size_t row);
    const void *user; /* for those two */

    TLD_ARRAY(struct html_row) rows;
    size_t offered; /* rows, those past the limit included */
    bool failed;    /* a row was lost for want of memory */
};

/* The text of its cells must last until the table is written. */
void html_add_row(struct html_table *table, const struct html_row *row);

/* Adds those of the rows that are about the section's network. */
void html_read_rows(struct html_table *table, const struct rows *rows);

/* Orders the rows from the largest main figure, and only then holds them to `limit`. */
void html_rank_rows(struct html_table *table, size_t limit);

/* Writes the table, unless it has no rows; and frees them. Error: TLD_E_MEMORY. */
tld_status html_put_table(struct html_table *table);

#endif
