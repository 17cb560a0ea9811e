/*
 * The page picks columns from the same tables that report prints. A number's cell keeps its exact
 * value in data-value, which report.js sorts by.
 */
#include "export/html/tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "export/markup.h"
#include "table/view.h"
#include "tables/layers.h"
#include "tables/totals.h"

struct page_column {
    unsigned id;
    const char *heading; /* NULL leaves the column out */
};

/* What the rows of one table share. */
struct page_table {
    tld_writer *out;
    const tld_column *types; /* by id */
    const struct page_column *columns;
    size_t count;
    double largest_share; /* at which a bar is full */
};

static void put_headings(const struct page_table *table)
{
    tld_put(table->out, "<thead><tr>");
    for (const struct page_column *at = table->columns; at < table->columns + table->count; at++)
        if (at->heading)
            tld_putf(table->out, "<th%s>%s</th>",
                     table->types[at->id].type == TLD_COLUMN_TEXT ? " class=text" : "",
                     at->heading);
    tld_put(table->out, "</tr></thead>\n<tbody>\n");
}

static void put_share(const struct page_table *table, double share, unsigned colour)
{
    tld_writer *out = table->out;
    tld_put(out, "<td class=share data-value=");
    tld_put_real(out, share, 6);
    tld_putf(out, "><span><i class=c%u style=width:", colour);
    tld_put_real(out, table->largest_share > 0 ? 100 * share / table->largest_share : 0, 1);
    tld_put(out, "%></i></span>");
    tld_put_real(out, share, 1);
    tld_put(out, "%</td>");
}

/* Ends a row with its cells from the column at `first` on. */
static void put_cells(const struct page_table *table, size_t first, const tld_cell *cells,
                      unsigned colour)
{
    tld_writer *out = table->out;
    for (size_t i = first; i < table->count; i++) {
        const tld_cell *cell = &cells[table->columns[i].id];
        const tld_column_type type = table->types[table->columns[i].id].type;
        if (!table->columns[i].heading)
            continue;
        if (type == TLD_COLUMN_TEXT) {
            tld_put(out, "<td class=text>");
            html_text(out, cell->present ? cell->text : "", HTML_WORD_BYTES);
            tld_put(out, "</td>");
        } else if (type == TLD_COLUMN_PERCENT && !cell->present) {
            tld_put(out, "<td data-value=0>–</td>");
        } else if (type == TLD_COLUMN_PERCENT) {
            put_share(table, cell->real, colour);
        } else if (type == TLD_COLUMN_DURATION) {
            tld_putf(out, "<td data-value=%" PRIu64 ">%s</td>", cell->number,
                     cell->present ? tld_duration_text(cell->number).text : "–");
        } else {
            tld_putf(out, "<td>%" PRIu64 "</td>", cell->number);
        }
    }
    tld_put(out, "</tr>\n");
}

static void put_layer(const struct html_section *section, const struct page_table *table,
                      size_t rank)
{
    const struct rows *layers = section->layers;
    const tld_id id = section->ranked[rank];
    const tld_layer *layer = tld_profile_layer(section->profile, id);
    tld_cell cells[TLD_MAX_COLUMNS];
    layers->all.fetch(layers, (size_t)(section->ranked - layers->ids) + rank, UINT32_MAX, cells);
    cells[LAYER_TOTAL].present = cells[LAYER_SELF].present = layer->time.count > 0;

    tld_putf(table->out, "<tr><td>%" PRIu32 "</td><td class=name style=--depth:%u>", layer->index,
             html_depth(section->profile, layer));
    html_label(table->out, layer);
    tld_put(table->out, "</td>");
    put_cells(table, 2, cells, html_colour(section, id));
}

void html_layers(const struct html_section *section)
{
    const tld_network *network = section->network;
    bool has_kernels = false;
    double largest_share = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = tld_profile_layer(section->profile, network->layers[i]);
        has_kernels |= layer->kernel_time.count > 0;
        largest_share = TLD_MAX(largest_share, layer->share);
    }
    const char *noun = network->number > 0 ? "Layer" : "Region";
    const struct page_column columns[] = {
        {LAYER_INDEX, "#"},
        {LAYER_NAME, noun},
        {LAYER_BACKEND, "Backend"},
        {LAYER_SHARE, "Share"},
        {LAYER_KERNEL, has_kernels ? "Kernel" : NULL},
        {LAYER_SELF, network->region_count > 0 ? "Self" : NULL},
        {LAYER_TOTAL, "Total"},
        {LAYER_COUNT, "Runs"},
        {LAYER_MIN, "Min"},
        {LAYER_MEDIAN, "Median"},
        {LAYER_P95, "p95"},
        {LAYER_MAX, "Max"},
    };
    const struct page_table table = {section->out, layers_table.schema.columns, columns,
                                     TLD_COUNT(columns), largest_share};

    const size_t shown = TLD_MIN(network->layer_count, section->max_rows);
    tld_putf(table.out, "<h3>%ss by %s time</h3>\n<div class=scroll><table class=layers>\n", noun,
             network->by_kernel_time ? "kernel" : "total");
    put_headings(&table);
    for (size_t rank = 0; rank < shown; rank++)
        put_layer(section, &table, rank);
    tld_put(table.out, "</tbody></table></div>\n");
    html_left_out(table.out, shown, network->layer_count, "rows, from the end of this order");
}

static void put_kernels(tld_writer *out, const tld_listing *listing)
{
    static const struct page_column columns[] = {{TOTAL_NAME, "Kernel"},
                                                 {TOTAL_SHARE, "Share"},
                                                 {TOTAL_TIME, "Total"},
                                                 {TOTAL_COUNT, "Runs"}};
    struct page_table table = {out, kernels_table.schema.columns, columns, TLD_COUNT(columns)};
    const size_t shown = TLD_MIN(listing->count, HTML_MAX_KERNELS);
    tld_put(out, "<section><h2>Kernels</h2>\n<div class=scroll><table class=kernels>\n");
    put_headings(&table);
    for (size_t i = 0; i < shown; i++) {
        tld_cell cells[TLD_MAX_COLUMNS];
        tld_fetch_listed(listing, i, UINT32_MAX, cells);
        table.largest_share = TLD_MAX(table.largest_share, cells[TOTAL_SHARE].real);
        tld_put(out, "<tr><td class=name>");
        html_text(out, cells[TOTAL_NAME].text, HTML_NAME_BYTES);
        tld_put(out, "</td>");
        put_cells(&table, 1, cells, 1);
    }
    tld_put(out, "</tbody></table></div>\n");
    html_left_out(out, shown, listing->count, "kernels, the lightest");
    tld_put(out, "</section>\n");
}

static tld_status list_kernels(tld_view *view, const struct rows *rows, tld_listing *listing)
{
    TLD_TRY(view ? tld_view_sort(view, "-total_ns") : TLD_E_MEMORY);
    TLD_TRY(tld_view_sort(view, "kernel"));
    return tld_list_rows(view, &rows->all, listing);
}

tld_status html_kernels(tld_writer *out, const struct results *results)
{
    struct rows rows;
    tld_listing listing = {0};
    tld_view *view = tld_view_new(&kernels_table.schema);
    tld_status status = rows_open(&rows, &kernels_table, results, false);
    if (status == TLD_OK)
        status = list_kernels(view, &rows, &listing);
    if (status == TLD_OK && listing.count > 0)
        put_kernels(out, &listing);
    free(listing.order);
    tld_view_free(view);
    return rows_close(&rows) == TLD_OK ? status : TLD_E_MEMORY;
}
