/* Applies a view's conditions, sort keys and limit to a source's rows. */
#include <stdlib.h>

#include "table/cell.h"
#include "table/view.h"

/* qsort() passes no context, so each entry carries what its comparison needs. */
struct entry {
    tld_cell key;
    size_t row;
    size_t rank; /* before this sort, which makes it stable */
    tld_column_type type;
    bool descending;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->key.present != b->key.present)
        return a->key.present ? -1 : 1;
    const int order = a->key.present ? tld_compare_cells(a->type, &a->key, &b->key) : 0;
    if (order == 0)
        return a->rank < b->rank ? -1 : 1;
    return (order < 0) != a->descending ? -1 : 1;
}

static tld_status sort_by(tld_listing *listing, const tld_sort_key *key)
{
    struct entry *entries = calloc(listing->count, sizeof *entries);
    if (!entries)
        return TLD_E_MEMORY;
    const tld_column_type type = listing->view->schema->columns[key->column].type;
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < listing->count; i++) {
        tld_fetch_listed(listing, i, 1U << key->column, cells);
        entries[i] =
            (struct entry){cells[key->column], listing->order[i], i, type, key->descending};
    }
    qsort(entries, listing->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < listing->count; i++)
        listing->order[i] = entries[i].row;
    free(entries);
    return TLD_OK;
}

static bool is_kept(const tld_view *view, const tld_rows *rows, size_t row, tld_cell *cells)
{
    for (size_t i = 0; i < view->conditions.count; i++) {
        const tld_condition *condition = &view->conditions.at[i];
        rows->fetch(rows->source, row, 1U << condition->column, cells);
        if (!tld_meets(condition, &cells[condition->column]))
            return false;
    }
    return true;
}

static tld_status filter_and_sort(tld_listing *listing)
{
    const tld_view *view = listing->view;
    const size_t enough = view->key_count ? SIZE_MAX : view->limit;
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    listing->order = calloc(listing->rows->count, sizeof *listing->order);
    if (!listing->order)
        return TLD_E_MEMORY;

    listing->count = 0;
    for (size_t row = 0; row < listing->rows->count && listing->count < enough; row++)
        if (is_kept(view, listing->rows, row, cells))
            listing->order[listing->count++] = row;
    for (size_t i = view->key_count; i > 0 && listing->count > 1; i--)
        TLD_TRY(sort_by(listing, &view->keys[i - 1]));
    return TLD_OK;
}

tld_status tld_list_rows(const tld_view *view, const tld_rows *rows, tld_listing *listing)
{
    *listing = (tld_listing){view, rows, NULL, rows->count};
    const bool reordered = rows->count > 0 && (view->conditions.count > 0 || view->key_count > 0);
    const tld_status status = reordered ? filter_and_sort(listing) : TLD_OK;
    listing->count = TLD_MIN(listing->count, view->limit);
    return status;
}
