#include "tables/selection.h"

#include <stdlib.h>

#include "base/text.h"
#include "follow/trail.h"
#include "table/view.h"
#include "tables/normal.h"

#define X(name) &name##_table,
static const struct table *const all_tables[] = {TABLES(X) NULL};
#undef X
_Static_assert(TLD_COUNT(all_tables) <= MOST_TABLES, "a selection has room for every table");

const struct table *next_table(const char *command, size_t *at)
{
    while (all_tables[*at] && !tld_same_text(all_tables[*at]->command, command))
        ++*at;
    return all_tables[*at] ? all_tables[(*at)++] : NULL;
}

struct selected_table *selection_find(struct selection *selection, const struct table *table)
{
    for (size_t i = 0; i < selection->count; i++)
        if (selection->tables[i].table == table)
            return &selection->tables[i];
    return NULL;
}

tld_status selection_add(struct selection *selection, const struct table *table)
{
    if (selection_find(selection, table))
        return TLD_OK;
    tld_view *view = tld_view_new(&table->schema);
    if (!view)
        return TLD_E_MEMORY;
    tld_view_limit(view, selection->limit);
    selection->tables[selection->count++] = (struct selected_table){table, view};
    return TLD_OK;
}

bool selection_is_for_people(const struct selection *selection)
{
    return selection->count > 0 &&
           (selection->format == TLD_FORMAT_TABLE || selection->format == TLD_FORMAT_MARKDOWN);
}

/* Whether --where or --sort goes by a figure, which must then be shown as machines get it. */
static bool tests_figures(const tld_view *view, const tld_schema *schema)
{
    const uint32_t tested = tld_view_tested(view);
    for (unsigned i = 0; i < schema->column_count; i++) {
        const tld_column *column = &schema->columns[i];
        if (tested & 1U << i && column->type != TLD_COLUMN_TEXT && !(column->flags & CONTEXT))
            return true;
    }
    return false;
}

bool table_has_guids(const struct table *table)
{
    return table->needs & TRAIL_RECORDS;
}

static void fetch_kept(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct selected_table *selected = source;
    selected->unfiltered.fetch(selected->unfiltered.source, selected->kept.at[row], wanted, cells);
}

static bool drops_labels(const struct selected_table *selected)
{
    const struct normal *normal = selected->rows.from.normal;
    return selected->table == &labels_table && normal && normal_left_out(normal) > 0;
}

static bool keeps_row(const struct selected_table *selected, size_t row)
{
    const struct results *from = &selected->rows.from;
    const struct table *table = selected->table;
    if (from->normal && table == &labels_table && !normal_keeps_label(from->normal, row))
        return false;
    return !from->run->trail ||
           (table_has_guids(table) &&
            trail_keeps_record(from->run->trail, table->needs & TRAIL_RECORDS, row));
}

static tld_status filter_rows(struct selected_table *selected)
{
    selected->unfiltered = selected->rows.all;
    for (size_t row = 0; row < selected->unfiltered.count; row++)
        if (keeps_row(selected, row) && !TLD_APPEND(selected->kept, row))
            return TLD_E_MEMORY;
    selected->rows.all = (tld_rows){selected->kept.count, fetch_kept, selected};
    return TLD_OK;
}

tld_status selection_open(struct selection *selection, const struct results *results)
{
    for (struct selected_table *at = selection->tables; at->table; at++) {
        const bool brief = selection_is_for_people(selection) && !at->view->chosen &&
                           !tests_figures(at->view, &at->table->schema);
        TLD_TRY(rows_open(&at->rows, at->table, results, brief));
        /* A table without GUIDs has no row on a trail, but one that was named is left whole. */
        const bool follows = results->run && results->run->trail &&
                             (table_has_guids(at->table) || !selection->named);
        if (follows || drops_labels(at))
            TLD_TRY(filter_rows(at));
        at->hidden = !selection->named && at->table->flags & TABLE_OR_IF_ANY && !at->rows.all.count;
    }
    return TLD_OK;
}

tld_status selection_close(struct selection *selection)
{
    tld_status status = TLD_OK;
    for (struct selected_table *at = selection->tables; at->table; at++) {
        tld_view_free(at->view);
        free(at->kept.at);
        status = rows_close(&at->rows) == TLD_OK ? status : TLD_E_MEMORY;
    }
    return status;
}

void selection_hide(struct selection *selection, const struct table *table)
{
    struct selected_table *selected = selection_find(selection, table);
    if (selected && !selection->named && selection_is_for_people(selection))
        selected->hidden = true;
}

void selection_hide_empty(struct selection *selection)
{
    for (const struct selected_table *at = selection->tables; at->table; at++)
        if (at->rows.all.count == 0)
            selection_hide(selection, at->table);
}

tld_status selection_print(const struct selection *selection, tld_writer *out)
{
    TLD_TRY(tld_writer_flush(out));
    tld_printer *printer =
        tld_printer_new(selection->format, selection->flags, out->write, out->user);
    if (!printer)
        return TLD_E_MEMORY;
    tld_printer_set_width(printer, selection->width);
    tld_status status = TLD_OK;
    for (const struct selected_table *at = selection->tables; at->table && status == TLD_OK; at++)
        status = at->hidden ? TLD_OK : tld_printer_table(printer, at->view, &at->rows.all);
    if (status == TLD_OK)
        status = tld_printer_finish(printer);
    tld_printer_free(printer);
    return status;
}

tld_status print_in_style(tld_writer *out, const struct selection *style, unsigned flags,
                          const tld_schema *schema, const tld_rows *rows)
{
    tld_view *view = tld_view_new(schema);
    tld_printer *printer = tld_printer_new(style->format, flags, out->write, out->user);
    tld_status status = view && printer ? tld_writer_flush(out) : TLD_E_MEMORY;
    if (status == TLD_OK) {
        tld_printer_set_width(printer, style->width);
        status = tld_printer_table(printer, view, rows);
    }
    if (status == TLD_OK)
        status = tld_printer_finish(printer);
    tld_printer_free(printer);
    tld_view_free(view);
    return status;
}
