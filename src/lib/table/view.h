/* What a view has chosen, and the rows that result. */
#ifndef TLD_TABLE_VIEW_H
#define TLD_TABLE_VIEW_H

#include "base/arena.h"
#include "base/array.h"
#include <tldecode/table.h>

#define TLD_OPERATOR_LETTERS "=!<>~"

typedef struct tld_condition {
    size_t column;
    tld_column_type type;
    unsigned accepts; /* the outcomes of a comparison that pass */
    tld_cell value;
} tld_condition;

/*
 * Reads "OP VALUE" for a column of `condition->type`. The value may point into `text`, and trims
 * it.
 */
bool tld_parse_condition(tld_condition *condition, char *text);
bool tld_meets(const tld_condition *condition, const tld_cell *cell);

typedef struct tld_sort_key {
    size_t column;
    bool descending;
} tld_sort_key;

struct tld_view {
    const tld_schema *schema;
    uint8_t columns[TLD_MAX_COLUMNS];
    size_t column_count;
    bool chosen; /* the columns were named, so none may be left out */
    TLD_ARRAY(tld_condition) conditions;
    tld_sort_key keys[TLD_MAX_COLUMNS];
    size_t key_count;
    size_t limit;
    tld_arena text;
};

/* The rows of a source that a view keeps, in the view's order. */
typedef struct tld_listing {
    const tld_view *view;
    const tld_rows *rows;
    size_t *order; /* NULL if they are the source's first rows; the caller frees it */
    size_t count;
} tld_listing;

/* Error: TLD_E_MEMORY. */
tld_status tld_list_rows(const tld_view *view, const tld_rows *rows, tld_listing *listing);

static inline size_t tld_listed_row(const tld_listing *listing, size_t index)
{
    return listing->order ? listing->order[index] : index;
}

static inline void tld_fetch_listed(const tld_listing *listing, size_t index, uint32_t wanted,
                                    tld_cell *cells)
{
    listing->rows->fetch(listing->rows->source, tld_listed_row(listing, index), wanted, cells);
}

/* The `index`th column that the view prints. */
static inline const tld_column *tld_view_column(const tld_view *view, size_t index)
{
    return &view->schema->columns[view->columns[index]];
}

/* The set of the columns that it prints. */
uint32_t tld_view_printed(const tld_view *view);

/* The set of those that it filters or sorts by. */
uint32_t tld_view_tested(const tld_view *view);

/* How much of a column's name people see: times carry their own units, so "_ns" goes. */
size_t tld_heading_length(const tld_column *column);

#endif
