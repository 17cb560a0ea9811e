#include "cli/printout.h"

#include "cli/diagnostics.h"
#include "cli/output.h"
#include "table/view.h"
#include "tables/normal.h"

static struct name_list table_names(const struct command *command)
{
    struct name_list list = {0};
    size_t at = 0;
    for (const struct table *table; (table = next_table(command->name, &at));)
        list_name(&list, "%s", table->schema.name);
    return list;
}

static const struct table *table_named(const struct command *command, const char *name)
{
    size_t at = 0;
    for (const struct table *table; (table = next_table(command->name, &at));)
        if (strcmp(table->schema.name, name) == 0)
            return table;
    die("unknown table '%s'; choose from %s", name, table_names(command).text);
}

static bool is_default(const struct table *table, const struct format *format)
{
    if (format->traits & FORMAT_ONE_TABLE)
        return table->flags & TABLE_MAIN;
    return !(table->flags & TABLE_ON_REQUEST) || table->flags & TABLE_OR_IF_ANY;
}

static void add_tables(struct selection *selection, const struct options *options)
{
    selection->limit = (size_t)option_number(options, OPTION_LIMIT, 0, SIZE_MAX, SIZE_MAX);
    for (struct items item = {0}; next_item(options, OPTION_TABLE, &item);)
        must(selection_add(selection, table_named(options->command, item.text)));
    size_t at = 0;
    for (const struct table *table;
         !selection->named && (table = next_table(options->command->name, &at));)
        if (is_default(table, options->format))
            must(selection_add(selection, table));
}

static const struct selected_table *main_table(const struct selection *selection,
                                               const struct command *command)
{
    for (const struct selected_table *at = selection->tables; at->table; at++)
        if (selection->count == 1 || at->table->flags & TABLE_MAIN)
            return at;
    die("--columns, --where and --sort act on one table; choose it with -t from %s",
        table_names(command).text);
}

static void check_column(tld_status status, const tld_schema *schema, const char *option,
                         const char *text)
{
    struct name_list list = {0};
    for (size_t i = 0; i < schema->column_count; i++)
        list_name(&list, "%s", schema->columns[i].name);
    if (status == TLD_E_UNKNOWN)
        die("unknown column in %s '%s'; the %s table has %s", option, text, schema->name,
            list.text);
    must(status);
}

static void shape_rows(const struct selected_table *selected, const struct options *options)
{
    const tld_schema *schema = &selected->table->schema;
    for (struct items item = {0}; next_item(options, OPTION_COLUMNS, &item);) {
        const tld_status status = tld_view_select(selected->view, item.text);
        if (status == TLD_E_INVALID)
            die("--columns names '%s' twice", item.text);
        check_column(status, schema, "--columns", item.text);
    }
    size_t at = 0;
    for (const char *condition; (condition = next_value(options, OPTION_WHERE, &at));) {
        const tld_status status = tld_view_where(selected->view, condition);
        if (status == TLD_E_INVALID)
            die("cannot read --where '%s'; write COLUMN OP VALUE, with OP one of = != < <= > >= ~ "
                "and a value of the column's type (times take ns, us, ms or s)",
                condition);
        check_column(status, schema, "--where", condition);
    }
    for (struct items item = {0}; next_item(options, OPTION_SORT, &item);)
        check_column(tld_view_sort(selected->view, item.text), schema, "--sort", item.text);
}

static void select_tables(struct selection *selection, const struct options *options)
{
    const struct format *format = options->format;
    *selection = (struct selection){.named = options->given & TAKES(TABLE),
                                    .shaped = options->given & ROW_OPTIONS,
                                    .format = format->style};
    if (!(format->traits & FORMAT_TABLES)) {
        refuse_options(options, TABLE_OPTIONS & ~TAKES(FORMAT), "-f %s", format->name);
        return;
    }
    add_tables(selection, options);
    if (format->traits & FORMAT_ONE_TABLE && selection->count != 1)
        die("%s holds one table; choose it with -t from %s", format->name,
            table_names(options->command).text);
    if (format->has_table)
        refuse_options(options, TAKES(COLUMNS), "-f %s", format->name);
    for (const struct selected_table *at = selection->tables; format->has_table && at->table; at++)
        if (!format->has_table(at->table))
            die("-f %s has no %s table; choose another format", format->name,
                at->table->schema.name);
    if (selection->shaped)
        shape_rows(main_table(selection, options->command), options);

    if (options->given & TAKES(VERBATIM))
        selection->flags |= TLD_PRINT_VERBATIM;
    if (options->given & TAKES(NO_HEADER))
        selection->flags |= TLD_PRINT_NO_HEADER;
    else if (selection->count > 1 || !selection->named)
        selection->flags |= TLD_PRINT_TITLES;
}

void printout_start(struct printout *printout, const struct options *options)
{
    struct selection *selection = &printout->selection;
    *printout = (struct printout){options->format, options->format->write,
                                  .results = {.selection = selection, .error = &printout->error}};
    if (!options->format->write)
        die("this tldecode was built without %s; install that library and build it again",
            options->format->library);
    select_tables(selection, options);
    printout->normalizes = options->given & TAKES(NORMALIZE);
    printout->out = output_open(options);
    if (options->format->traits & FORMAT_BINARY && output_is_terminal())
        die("-f %s is not for a terminal; name a file with -o", options->format->name);
    selection->flags |= output_has_color() ? TLD_PRINT_COLOR : 0;
    selection->width = output_screen().width;
    selection->height = output_screen().height;
    selection->on_terminal = output_is_terminal();
    selection->flags |= selection->on_terminal ? TLD_PRINT_VISIBLE : 0;
}

unsigned printout_needs(const struct printout *printout)
{
    unsigned needs = printout->format->needs;
    if (printout->normalizes)
        needs |= TLD_RECORD_TIMELINE | NEED_NAMES;
    for (const struct selected_table *at = printout->selection.tables; at->table; at++) {
        const uint32_t printed = printout->format->has_table ? 0 : tld_view_printed(at->view);
        needs |= table_needs(at->table, printed | tld_view_tested(at->view));
    }
    return needs;
}

void printout_fill(struct printout *printout)
{
    const struct run *run = printout->results.run;
    if (printout->normalizes)
        printout->results.normal = printout->normal = must_have(normal_new(run->model, run->names));
    must(selection_open(&printout->selection, &printout->results));
}

bool printout_notes(struct printout *printout, const struct table *table)
{
    struct selection *selection = &printout->selection;
    struct selected_table *selected = selection_find(selection, table);
    const bool for_people = selection_is_for_people(selection);
    if (selected && !selection->named)
        selected->hidden = for_people || worst_severity(printout->results.notes) == TLD_NOTE;
    if (selected && !selected->hidden)
        return true;
    /* Plain tables that were named, or have no header, are likely to go on to awk. */
    const bool in_prose = selection->format == TLD_FORMAT_MARKDOWN || !selection->named;
    if (!for_people || !in_prose || selection->flags & TLD_PRINT_NO_HEADER)
        return false;
    if (write_notes(printout->out, &printout->results, selection->named ? TLD_WARNING : TLD_NOTE))
        tld_put_char(printout->out, '\n');
    return !selection->named;
}

void printout_write(struct printout *printout)
{
    must_accept(printout->write(printout->out, &printout->results), &printout->error);
    output_close();
}

void printout_free(struct printout *printout)
{
    normal_free(printout->normal);
    must(selection_close(&printout->selection));
}
