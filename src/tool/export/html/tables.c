/* The page picks its columns from the tables that report prints, with the figures for people. */
#include "export/html/tables.h"

#include "export/html/table.h"

enum {
    TOP_LAYERS = 10, /* rows that show at first */
    TOP_ROWS = 5
};

/* Reads the rows, lets `keep` have a say if it is not NULL, and writes them. */
static tld_status put_table(struct html_table *table, const struct table *source,
                            bool (*keep)(const struct html_table *table))
{
    struct rows rows;
    TLD_TRY(rows_open(&rows, source, table->section->results, true));
    html_read_rows(table, &source->schema, &rows);
    if (keep && table->rows.count > 0 && !keep(table))
        table->rows.count = 0;
    const tld_status status = html_put_table(table);
    return rows_close(&rows) == TLD_OK ? status : TLD_E_MEMORY;
}

static const char *basis_of(const tld_network *network)
{
    if (network->number == 0)
        return "by total time";
    if (network->by_kernel_time)
        return "by the median time of their kernels on the GPU, in one inference";
    return "by median time in one inference";
}

/* The table says nothing if most of the time is in layers of unknown kind. */
static bool knows_operators(const struct html_table *table)
{
    const tld_cell *name = &table->rows.at[0].cells[0];
    const tld_cell *share = &table->rows.at[0].cells[1];
    return name->present || (share->present && share->real < 50);
}

tld_status html_operators(const struct html_section *section)
{
    static const struct html_column columns[] = {
        {"Operator", TLD_COLUMN_TEXT, HTML_NAME, "operator"},
        {"Share", TLD_COLUMN_PERCENT, HTML_PLAIN, "share"},
        {"Median", TLD_COLUMN_DURATION, HTML_MAIN, "median_ns"},
        {"p95", TLD_COLUMN_DURATION, HTML_SPREAD, "p95_ns"},
        {"Layers", TLD_COLUMN_NUMBER, HTML_PLAIN, "layers"},
        {"MACs", TLD_COLUMN_AMOUNT, HTML_PLAIN, "macs"},
    };
    struct html_table table = {section,
                               "operators",
                               columns,
                               TLD_COUNT(columns),
                               .title = "Operators",
                               .remark = basis_of(section->network),
                               .noun = "operator",
                               .unnamed = "(unknown)",
                               .limit = HTML_MAX_ROWS,
                               .unfolded = TOP_ROWS};
    return put_table(&table, &operators_table, knows_operators);
}

tld_status html_layers(const struct html_section *section)
{
    const tld_network *network = section->network;
    const bool is_network = network->number > 0;
    /* A region runs any number of times, so it needs totals; and it nests, so it cannot fold. */
    const bool has_regions = network->region_count > 0;
    const struct html_column columns[] = {
        {"#", TLD_COLUMN_NUMBER, HTML_PLAIN, "index"},
        {is_network ? "Layer" : "Region", TLD_COLUMN_TEXT, HTML_NAME, "layer"},
        {"", TLD_COLUMN_TEXT, HTML_FACT, "input_shape"},
        {" → ", TLD_COLUMN_TEXT, HTML_FACT, "output_shape"},
        {" · ", TLD_COLUMN_TEXT, HTML_FACT, "data_type"},
        {" · ", TLD_COLUMN_TEXT, HTML_FACT, "method"},
        {"Share", TLD_COLUMN_PERCENT, HTML_PLAIN, "share"},
        {"Median", TLD_COLUMN_DURATION, HTML_MAIN, "median_ns"},
        {"Operator", TLD_COLUMN_TEXT, HTML_PLAIN, "operator"},
        {"Backend", TLD_COLUMN_TEXT, HTML_CONTEXT, "backend"},
        {"MACs", TLD_COLUMN_AMOUNT, HTML_PLAIN, "macs"},
        {"MAC/s", TLD_COLUMN_AMOUNT, HTML_PLAIN, "macs_per_s"},
        {"Min", TLD_COLUMN_DURATION, HTML_SPREAD, network->macs > 0 ? NULL : "min_ns"},
        {"p95", TLD_COLUMN_DURATION, HTML_SPREAD, "p95_ns"},
        {"p99", TLD_COLUMN_DURATION, HTML_SPREAD, "p99_ns"},
        {"Max", TLD_COLUMN_DURATION, HTML_SPREAD, "max_ns"},
        {"Runs", TLD_COLUMN_NUMBER, has_regions ? HTML_PLAIN : HTML_CONTEXT, "count"},
        {"Total", TLD_COLUMN_DURATION, HTML_PLAIN, has_regions ? "total_ns" : NULL},
        {"Self", TLD_COLUMN_DURATION, HTML_PLAIN, "self_ns"},
    };
    struct html_table table = {section,
                               "layers",
                               columns,
                               TLD_COUNT(columns),
                               .title = is_network ? "Layers" : "Regions",
                               .remark = basis_of(network),
                               .noun = is_network ? "layer" : "region",
                               .unnamed = "",
                               .limit = HTML_MAX_LAYERS / section->network_count,
                               .unfolded = has_regions ? 0 : TOP_LAYERS,
                               .folds_constants = true};
    return put_table(&table, &layers_table, NULL);
}

tld_status html_tail(const struct html_section *section)
{
    static const struct html_column columns[] = {
        {"#", TLD_COLUMN_NUMBER, HTML_PLAIN, "index"},
        {"Layer", TLD_COLUMN_TEXT, HTML_NAME, "layer"},
        {"Share", TLD_COLUMN_PERCENT, HTML_PLAIN, "share"},
        {"Excess", TLD_COLUMN_DURATION, HTML_MAIN, "excess_ns"},
    };
    struct html_table table = {section,
                               "tail",
                               columns,
                               TLD_COUNT(columns),
                               .title = tail_table.schema.title,
                               .remark = "beyond the median, in one inference",
                               .noun = "row",
                               .limit = HTML_MAX_ROWS,
                               .unfolded = TOP_ROWS};
    return put_table(&table, &tail_table, NULL);
}

tld_status html_stages(const struct html_section *section)
{
    static const struct html_column columns[] = {
        {"Stage", TLD_COLUMN_TEXT, HTML_NAME, "stage"},
        {"Median", TLD_COLUMN_DURATION, HTML_MAIN, "median_ns"},
        {"Runs", TLD_COLUMN_NUMBER, HTML_PLAIN, "count"},
        {"Total", TLD_COLUMN_DURATION, HTML_SPREAD, "total_ns"},
        {"Part of", TLD_COLUMN_TEXT, HTML_PLAIN, "parent"},
    };
    struct html_table table = {section,
                               "stages",
                               columns,
                               TLD_COUNT(columns),
                               .title = "Stages",
                               .remark = "the steps that are no layer",
                               .noun = "stage",
                               .limit = HTML_MAX_ROWS,
                               .unfolded = TOP_LAYERS};
    return put_table(&table, &stages_table, NULL);
}
