/* tldecode show: stores what the chosen tables need, then prints them. */
#include "tables/show.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "export/armnn.h"
#include "table/view.h"

enum {
    FORMAT_ARMNN = TLD_FORMAT_MARKDOWN + 1
};

struct show {
    struct tables tables;
    struct records records;
    const struct stream *stream;
};

static tld_status attach(void *user, struct stream *stream)
{
    struct show *show = user;
    unsigned kinds = 0;
    bool needs_names = false;
    for (size_t i = 0; i < show->tables.count; i++) {
        const struct chosen_table *chosen = &show->tables.chosen[i];
        const bool prints_view = show->tables.format != FORMAT_ARMNN;
        const uint32_t columns =
            tld_view_tested(chosen->view) | (prints_view ? tld_view_printed(chosen->view) : 0);
        const enum show_table table = (enum show_table)chosen->index;
        kinds |= show_table_kinds(table);
        needs_names |= show_table_needs_names(table, columns);
    }
    show->stream = stream;
    TLD_TRY(tld_model_attach(show->records.model, stream->parser, kinds));
    return needs_names ? tld_names_attach(show->records.names, stream->parser) : TLD_OK;
}

static bool shows_messages(const struct tables *tables)
{
    for (size_t table = SHOW_LABELS; table <= SHOW_RELATIONSHIPS; table++)
        if (tables_include(tables, table))
            return true;
    return false;
}

static void print(struct show *show, tld_writer *out)
{
    const bool no_messages = shows_messages(&show->tables) && show->stream->info.messages == 0;
    tld_rows rows[SHOW_TABLE_COUNT];
    for (enum show_table table = 0; table < SHOW_TABLE_COUNT; table++) {
        rows[table] = show_table_rows(table, &show->records);
        if (no_messages && rows[table].count == 0)
            tables_omit(&show->tables, table);
    }
    if (show->tables.format == FORMAT_ARMNN)
        print_armnn(out, &show->tables, rows, no_messages);
    else
        tables_print(&show->tables, rows);
    output_close();
    if (no_messages && !show->records.capture->damaged)
        explain_no_messages(show->stream);
}

static int run(const struct options *options)
{
    struct show show = {0};
    struct capture capture = {.options = options, .attach = attach, .user = &show};
    tables_choose(&show.tables, options);
    if (show.tables.format == FORMAT_ARMNN)
        check_armnn_options(&show.tables);
    capture.all_streams = show.tables.count == 1 && tables_include(&show.tables, SHOW_STREAMS);
    tld_writer *out = output_open(options);
    records_init(&show.records, &capture);

    const int status = capture_read(&capture, options->operands[0]);
    if (status != STATUS_TROUBLE)
        print(&show, out);
    records_free(&show.records);
    capture_free(&capture);
    tables_free(&show.tables);
    return status;
}

const struct command show_command = {
    .name = "show",
    .operands = "CAPTURE",
    .summary = "Print the decoded tables",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS,
    .formats = (const char *const[]){TABLE_FORMATS, "armnn", NULL},
    .tables = show_tables,
    .table_count = SHOW_TABLE_COUNT,
    .run = run,
};
