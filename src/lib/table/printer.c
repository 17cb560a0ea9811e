#include "table/printer.h"

#include <stdlib.h>

static tld_format_fn *const formats[] = {
    [TLD_FORMAT_TABLE] = tld_print_aligned, [TLD_FORMAT_MARKDOWN] = tld_print_aligned,
    [TLD_FORMAT_CSV] = tld_print_delimited, [TLD_FORMAT_TSV] = tld_print_delimited,
    [TLD_FORMAT_JSON] = tld_print_json,     [TLD_FORMAT_JSONL] = tld_print_json,
};

tld_printer *tld_printer_new(tld_format format, unsigned flags, tld_write_fn *write, void *user)
{
    tld_printer *printer = (size_t)format < TLD_COUNT(formats) ? calloc(1, sizeof *printer) : NULL;
    if (printer) {
        printer->format = format;
        printer->flags = flags;
        tld_writer_init(&printer->out, write, user);
    }
    return printer;
}

void tld_printer_free(tld_printer *printer)
{
    free(printer);
}

void tld_printer_set_width(tld_printer *printer, size_t columns)
{
    printer->width = columns;
}

tld_status tld_printer_table(tld_printer *printer, const tld_view *view, const tld_rows *rows)
{
    tld_listing listing;
    const tld_status status = tld_list_rows(view, rows, &listing);
    if (status == TLD_OK) {
        formats[printer->format](printer, &listing);
        printer->tables++;
    }
    free(listing.order);
    return status == TLD_OK ? printer->out.status : status;
}

tld_status tld_printer_finish(tld_printer *printer)
{
    if (printer->format == TLD_FORMAT_JSON)
        tld_put(&printer->out, printer->tables ? "\n}\n" : "{}\n");
    printer->tables = 0;
    return tld_writer_flush(&printer->out);
}
