/* How a table of the HTML page gets its rows. */
#include "export/html/table.h"

#include <stdlib.h>

#include "base/text.h"

void html_add_row(struct html_table *table, const struct html_row *row)
{
    struct html_row placed = *row;
    placed.place = table->offered++;
    if (placed.place < table->limit && !TLD_APPEND(table->rows, placed))
        table->failed = true;
}

static tld_cell cell_named(const tld_schema *schema, const tld_cell *cells, const char *name)
{
    for (size_t i = 0; i < schema->column_count; i++)
        if (tld_same_text(schema->columns[i].name, name))
            return cells[i];
    return TLD_NO_CELL;
}

void html_read_rows(struct html_table *table, const struct rows *rows)
{
    const tld_schema *schema = &rows->table->schema;
    const tld_network *network = table->section->network;
    for (size_t i = 0; i < rows->all.count; i++) {
        tld_cell cells[TLD_MAX_COLUMNS];
        rows_fetch(rows, i, cells);
        if (cell_named(schema, cells, "network").number != network->number ||
            (table->accepts && !table->accepts(table, i)))
            continue;
        const tld_cell index = cell_named(schema, cells, "index");
        struct html_row row = {0};
        if (index.present)
            row.layer = &table->section->profile->layers.at[network->layers[index.number - 1]];
        for (size_t c = 0; c < table->column_count; c++) {
            const char *source = table->columns[c].source;
            row.cells[c] = row.layer && tld_same_text(source, "layer")
                               ? tld_text_cell(row.layer->label)
                               : cell_named(schema, cells, source);
        }
        html_add_row(table, &row);
    }
}

static int largest_first(const void *left, const void *right, void *column)
{
    const struct html_row *a = left;
    const struct html_row *b = right;
    const size_t c = *(const size_t *)column;
    const int order = TLD_ORDER(b->cells[c].number, a->cells[c].number);
    return order ? order : TLD_ORDER(a->place, b->place);
}

void html_rank_rows(struct html_table *table, size_t limit)
{
    size_t column = 0;
    while (table->columns[column].role != HTML_MAIN)
        column++;
    if (table->rows.count > 0)
        qsort_r(table->rows.at, table->rows.count, sizeof *table->rows.at, largest_first, &column);
    table->limit = limit;
    table->rows.count = TLD_MIN(table->rows.count, limit);
}
