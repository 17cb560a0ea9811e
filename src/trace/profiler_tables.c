/* A profiler's results and headers as tables. */
#include "table/cell.h"
#include "trace/profiler_store.h"

static const tld_column result_columns[] = {
    {"test", TLD_COLUMN_TEXT, 0},
    {"key", TLD_COLUMN_TEXT, 0},
    {"unit", TLD_COLUMN_TEXT, 0},
    {"per", TLD_COLUMN_TEXT, 0},
    {"count", TLD_COLUMN_NUMBER, 0},
    {"min", TLD_COLUMN_REAL, 0},
    {"median", TLD_COLUMN_REAL, 0},
    {"mean", TLD_COLUMN_REAL, 0},
    {"max", TLD_COLUMN_REAL, 0},
    {"stddev", TLD_COLUMN_REAL, 0},
    {"missing", TLD_COLUMN_NUMBER, TLD_COLUMN_DETAIL},
    {"reason", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE},
};

static void fetch_result(const void *profiler, size_t row, uint32_t wanted, tld_cell *cells)
{
    const tld_result *result = tld_profiler_result(profiler, row);
    (void)wanted;
    *cells++ = tld_text_cell(result->test);
    *cells++ = tld_text_cell(result->key);
    *cells++ = tld_text_cell(result->unit);
    *cells++ = tld_text_cell(result->whole_test ? "test" : "iteration");
    *cells++ = tld_number_cell(result->count);
    *cells++ = tld_real_cell(result->min);
    *cells++ = tld_real_cell(result->median);
    *cells++ = tld_real_cell(result->mean);
    *cells++ = tld_real_cell(result->max);
    *cells++ = tld_real_cell(result->stddev);
    *cells++ = tld_number_cell(result->missing);
    *cells = tld_text_cell(result->reason);
}

static const tld_column instrument_columns[] = {
    {"id", TLD_COLUMN_TEXT, 0},
    {"header", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE},
};

static void fetch_instrument(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const tld_profiler *profiler = source;
    (void)wanted;
    cells[0] = tld_text_cell(profiler->instruments.at[row].table.id);
    cells[1] = tld_text_cell(profiler->instruments.at[row].header);
}

const tld_schema *tld_profiler_result_schema(void)
{
    static const tld_schema schema = {"measurements", result_columns, TLD_COUNT(result_columns),
                                      "Measurements"};
    return &schema;
}

const tld_schema *tld_profiler_instrument_schema(void)
{
    static const tld_schema schema = {"instruments", instrument_columns,
                                      TLD_COUNT(instrument_columns), "Instruments"};
    return &schema;
}

tld_rows tld_profiler_result_rows(const tld_profiler *profiler)
{
    return (tld_rows){tld_profiler_result_count(profiler), fetch_result, profiler};
}

tld_rows tld_profiler_instrument_rows(const tld_profiler *profiler)
{
    return (tld_rows){profiler->instruments.count, fetch_instrument, profiler};
}

tld_status tld_profiler_print(const tld_profiler *profiler, tld_printer *printer)
{
    const tld_rows rows = tld_profiler_result_rows(profiler);
    tld_view *view = tld_view_new(tld_profiler_result_schema());
    const tld_status status = view ? tld_printer_table(printer, view, &rows) : TLD_E_MEMORY;

    tld_view_free(view);
    return status;
}
