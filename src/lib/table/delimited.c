/* CSV, after RFC 4180 but with LF line ends, and TSV with backslash escapes. */
#include "base/escape.h"
#include "table/cell.h"
#include "table/printer.h"

/* Writes `text` with each letter of `special` replaced by `prefix` and its twin in `escaped`. */
static void put_escaped(tld_printer *printer, const char *text, const char *special, char prefix,
                        const char *escaped)
{
    tld_writer *out = &printer->out;
    for (;;) {
        const size_t run = strcspn(text, special);
        (printer->flags & TLD_PRINT_VISIBLE ? tld_put_visible : tld_put_utf8)(out, text, run);
        if (!text[run])
            return;
        tld_put_char(out, prefix);
        tld_put_char(out, escaped[strchr(special, text[run]) - special]);
        text += run + 1;
    }
}

static void put_text(tld_printer *printer, const char *text)
{
    tld_writer *out = &printer->out;
    const bool quoted = printer->format == TLD_FORMAT_CSV && strpbrk(text, ",\"\r\n");
    if (quoted)
        tld_put_char(out, '"');
    if (!(printer->flags & TLD_PRINT_VERBATIM) && *text && strchr("=+-@\t\r", *text))
        tld_put_char(out, '\'');
    if (printer->format == TLD_FORMAT_CSV)
        put_escaped(printer, text, "\"", '"', "\"");
    else
        put_escaped(printer, text, "\t\n\r\\", '\\', "tnr\\");
    if (quoted)
        tld_put_char(out, '"');
}

static void end_cell(tld_printer *printer, bool last)
{
    const char separator = printer->format == TLD_FORMAT_CSV ? ',' : '\t';
    tld_put_char(&printer->out, (char)(last ? '\n' : separator));
}

static void put_row(tld_printer *printer, const tld_view *view, const tld_cell *cells)
{
    tld_writer *out = &printer->out;
    for (size_t i = 0; i < view->column_count; i++) {
        const tld_cell *cell = &cells[view->columns[i]];
        const tld_column_type type = tld_view_column(view, i)->type;
        if (!cell->present || (type == TLD_COLUMN_TEXT && !*cell->text)) {
            /* CSV readers skip a blank line, which would lose the row. */
            if (view->column_count == 1 && printer->format == TLD_FORMAT_CSV)
                tld_put(out, "\"\"");
        } else if (type == TLD_COLUMN_TEXT) {
            put_text(printer, cell->text);
        } else {
            out->at = tld_format_cell(tld_writer_room(out, TLD_NUMBER_SIZE), type, cell);
        }
        end_cell(printer, i + 1 == view->column_count);
    }
}

void tld_print_delimited(tld_printer *printer, const tld_listing *listing)
{
    const tld_view *view = listing->view;
    for (size_t i = 0; i < view->column_count && !(printer->flags & TLD_PRINT_NO_HEADER); i++) {
        put_text(printer, tld_view_column(view, i)->name);
        end_cell(printer, i + 1 == view->column_count);
    }

    const uint32_t wanted = tld_view_printed(view);
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < listing->count && printer->out.status == TLD_OK; i++) {
        tld_fetch_listed(listing, i, wanted, cells);
        put_row(printer, view, cells);
    }
}
