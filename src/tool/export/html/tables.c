/* The page picks its columns from the tables that report prints, with the figures for people. */
#include "export/html/tables.h"

#include "export/html/table.h"
#include "export/known_operators.h"

enum {
    TOP_LAYERS = 10, /* rows that show at first */
    TOP_ROWS = 5
};

/* If `rank_to` is not 0, the rows are ranked anew, and that many of them are kept. */
static tld_status put_table(struct html_table *table, const struct table *source, size_t rank_to)
{
    struct rows rows;
    TLD_TRY(rows_open(&rows, source, table->section->results, true));
    html_read_rows(table, &rows);
    if (rank_to > 0)
        html_rank_rows(table, rank_to);
    const tld_status status = html_put_table(table);
    return rows_close(&rows) == TLD_OK ? status : TLD_E_MEMORY;
}

static const char *basis_of(const struct html_section *section)
{
    const tld_network *network = section->network;
    if (section->profile->traits.is_summary)
        return "by mean time in one inference";
    if (network->number == 0)
        return "by total time";
    if (network->by_kernel_time)
        return "by the median time of their kernels on the GPU, in one inference";
    return "by median time in one inference";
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
                               .remark = basis_of(section),
                               .noun = "operator",
                               .unnamed = "(unknown)",
                               .limit = HTML_MAX_ROWS,
                               .unfolded = TOP_ROWS};
    if (!knows_most_operators(section->profile, section->network))
        return TLD_OK;
    return put_table(&table, &operators_table, 0);
}

tld_status html_layers(const struct html_section *section)
{
    const tld_network *network = section->network;
    const bool is_network = network->number > 0;
    /* A region runs any number of times, so it needs totals; and it nests, so it cannot fold. */
    const bool has_regions = network->region_count > 0;
    const bool is_summary = section->profile->traits.is_summary;
    const bool has_operators = knows_some_operators(section->profile, network);
    const struct html_column columns[] = {
        {"#", TLD_COLUMN_NUMBER, HTML_PLAIN, "index"},
        {is_network ? "Layer" : "Region", TLD_COLUMN_TEXT, HTML_NAME, "layer"},
        {"", TLD_COLUMN_TEXT, HTML_FACT, "input_shape"},
        {" → ", TLD_COLUMN_TEXT, HTML_FACT, "output_shape"},
        {" · ", TLD_COLUMN_TEXT, HTML_FACT, "data_type"},
        {" · ", TLD_COLUMN_TEXT, HTML_FACT, "method"},
        {"Share", TLD_COLUMN_PERCENT, HTML_PLAIN, "share"},
        {is_summary ? "Mean" : "Median", TLD_COLUMN_DURATION, HTML_MAIN,
         is_summary ? "mean_ns" : "median_ns"},
        {"Operator", TLD_COLUMN_TEXT, HTML_PLAIN, has_operators ? "operator" : NULL},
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
                               .remark = basis_of(section),
                               .noun = is_network ? "layer" : "region",
                               .unnamed = "",
                               .limit = HTML_MAX_LAYERS / section->network_count,
                               .unfolded = has_regions ? 0 : TOP_LAYERS,
                               .folds_constants = true};
    return put_table(&table, &layers_table, 0);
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
                               .limit = HTML_MAX_LONG_ROWS / section->network_count,
                               .unfolded = TOP_ROWS};
    return put_table(&table, &tail_table, 0);
}

static bool is_preparation(const struct html_table *table, size_t stage)
{
    return table->section->profile->stages.at[stage].phase == TLD_PREPARING;
}

static bool is_in_inference(const struct html_table *table, size_t stage)
{
    return !is_preparation(table, stage);
}

/* Ranked together, the seconds of loading would hide what every inference pays. */
static tld_status put_stages(const struct html_section *section, bool preparing)
{
    static const struct html_column columns[] = {
        {"Stage", TLD_COLUMN_TEXT, HTML_NAME, "stage"},
        {"Median", TLD_COLUMN_DURATION, HTML_MAIN, "median_ns"},
        {"Runs", TLD_COLUMN_NUMBER, HTML_PLAIN, "count"},
        {"Part of", TLD_COLUMN_TEXT, HTML_PLAIN, "parent", .holds_names = true},
    };
    struct html_table table = {section,
                               "stages",
                               columns,
                               TLD_COUNT(columns),
                               .title = preparing ? "Stages of optimizing and loading"
                                                  : "Stages of an inference",
                               .remark = "by the median time of one run",
                               .noun = "stage",
                               .limit = SIZE_MAX,
                               .unfolded = TOP_ROWS,
                               .accepts = preparing ? is_preparation : is_in_inference};
    return put_table(&table, &stages_table, HTML_MAX_LONG_ROWS / section->network_count);
}

tld_status html_stages(const struct html_section *section)
{
    TLD_TRY(put_stages(section, false));
    return put_stages(section, true);
}
