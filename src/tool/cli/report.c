/* tldecode report: where the time went. */
#include "tables/report.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/profiled.h"
#include "cli/tables.h"

enum {
    FORMAT_HTML = TLD_FORMAT_MARKDOWN + 1
};

static void print_tables(struct tables *tables, const tld_profile *profile)
{
    struct report_rows sources[REPORT_TABLE_COUNT] = {0};
    tld_rows rows[REPORT_TABLE_COUNT] = {0};
    if (tld_profile_kernel(profile, 0))
        tables_offer(tables, REPORT_KERNELS);
    for (enum report_table table = 0; table < REPORT_TABLE_COUNT; table++) {
        if (!tables_include(tables, table))
            continue;
        report_rows_init(&sources[table], table, profile);
        sources[table].brief = tables_for_people(tables) && !(tables->options->given & ROW_OPTIONS);
        rows[table] = sources[table].rows;
        if (rows[table].count == 0)
            tables_omit(tables, table);
    }
    tables_print(tables, rows);
    for (enum report_table table = 0; table < REPORT_TABLE_COUNT; table++)
        report_rows_free(&sources[table]);
}

static int run(const struct options *options)
{
    struct tables tables;
    tables_choose(&tables, options);
    if (tables.format == FORMAT_HTML)
        refuse_options(options, TABLE_OPTIONS & ~TAKES(FORMAT), "-f html");
    const uint64_t skip = option_number(options, OPTION_SKIP, 0, UINT64_MAX, 0);
    tld_writer *out = output_open(options);

    struct profiled profiled = {0};
    const int status = profiled_read(&profiled, options, options->operands[0], skip);
    if (status != STATUS_TROUBLE) {
        if (tables.format == FORMAT_HTML)
            profiled_export(&profiled, out, write_html);
        else
            print_tables(&tables, profiled.profile);
        output_close();
        profiled_warn(&profiled);
    }
    profiled_free(&profiled);
    tables_free(&tables);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "CAPTURE",
    .summary = "Say where the time went",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP),
    .formats = (const char *const[]){TABLE_FORMATS, "html", NULL},
    .tables = report_tables,
    .table_count = REPORT_TABLE_COUNT,
    .run = run,
};
