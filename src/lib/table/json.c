/* JSON, as one object with an array for each table, and JSON Lines. Both put a row on a line. */
#include "base/escape.h"
#include "table/cell.h"
#include "table/printer.h"

static void put_value(tld_writer *out, tld_column_type type, const tld_cell *cell)
{
    if (!cell->present || type == TLD_COLUMN_TEXT) {
        tld_put_json_text(out, cell->present ? cell->text : NULL);
        return;
    }
    char *at = tld_writer_room(out, TLD_NUMBER_SIZE + 2);
    if (type == TLD_COLUMN_GUID)
        *at++ = '"';
    at = tld_format_cell(at, type, cell);
    if (type == TLD_COLUMN_GUID)
        *at++ = '"';
    out->at = at;
}

static void put_row(tld_writer *out, const tld_view *view, const tld_cell *cells, bool named)
{
    tld_put_char(out, '{');
    if (named) {
        tld_put(out, "\"table\":");
        tld_put_json_text(out, view->schema->name);
    }
    for (size_t i = 0; i < view->column_count; i++) {
        const tld_column *column = tld_view_column(view, i);
        if (named || i > 0)
            tld_put_char(out, ',');
        tld_put_json_text(out, column->name);
        tld_put_char(out, ':');
        put_value(out, column->type, &cells[view->columns[i]]);
    }
    tld_put_char(out, '}');
}

void tld_print_json(tld_printer *printer, const tld_listing *listing)
{
    tld_writer *out = &printer->out;
    const bool lines = printer->format == TLD_FORMAT_JSONL;
    if (!lines) {
        tld_put(out, printer->tables ? ",\n  " : "{\n  ");
        tld_put_json_text(out, listing->view->schema->name);
        tld_put(out, ": [");
    }

    const uint32_t wanted = tld_view_printed(listing->view);
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < listing->count && out->status == TLD_OK; i++) {
        tld_fetch_listed(listing, i, wanted, cells);
        if (!lines)
            tld_put(out, i ? ",\n    " : "\n    ");
        put_row(out, listing->view, cells, lines);
        if (lines)
            tld_put_char(out, '\n');
    }
    if (!lines)
        tld_put(out, listing->count ? "\n  ]" : "]");
}
