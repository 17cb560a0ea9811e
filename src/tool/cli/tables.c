#include "cli/tables.h"

#include "cli/diagnostics.h"
#include "cli/output.h"

static struct name_list table_names(const struct command *command)
{
    struct name_list list = {0};
    for (size_t i = 0; i < command->table_count; i++)
        list_name(&list, "%s", command->tables[i].schema->name);
    return list;
}

static const tld_schema *schema_of(const struct tables *tables, const struct chosen_table *chosen)
{
    return tables->options->command->tables[chosen->index].schema;
}

bool tables_include(const struct tables *tables, size_t index)
{
    for (size_t i = 0; i < tables->count; i++)
        if (tables->chosen[i].index == index)
            return true;
    return false;
}

static void add(struct tables *tables, size_t index)
{
    if (tables_include(tables, index))
        return;
    struct chosen_table *chosen = &tables->chosen[tables->count++];
    chosen->index = index;
    chosen->view = must_have(tld_view_new(schema_of(tables, chosen)));
    tld_view_limit(chosen->view,
                   (size_t)option_number(tables->options, OPTION_LIMIT, 0, SIZE_MAX, SIZE_MAX));
}

static void add_named(struct tables *tables)
{
    const struct command *command = tables->options->command;
    const char *names[MOST_TABLES + 1] = {0};
    for (size_t i = 0; i < command->table_count; i++)
        names[i] = command->tables[i].schema->name;
    for (struct items item = {0}; next_item(tables->options, OPTION_TABLE, &item);)
        add(tables, choose(item.text, names, "table"));
}

static void add_defaults(struct tables *tables, bool only_main)
{
    const struct command *command = tables->options->command;
    for (size_t i = 0; i < command->table_count; i++)
        if (only_main ? command->tables[i].main : !command->tables[i].on_request)
            add(tables, i);
}

static const struct chosen_table *main_table(const struct tables *tables)
{
    const struct command *command = tables->options->command;
    for (size_t i = 0; i < tables->count; i++)
        if (tables->count == 1 || command->tables[tables->chosen[i].index].main)
            return &tables->chosen[i];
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

static void shape_rows(const struct tables *tables, const struct chosen_table *chosen)
{
    const struct options *options = tables->options;
    const tld_schema *schema = schema_of(tables, chosen);
    for (struct items item = {0}; next_item(options, OPTION_COLUMNS, &item);) {
        const tld_status status = tld_view_select(chosen->view, item.text);
        if (status == TLD_E_INVALID)
            die("--columns names '%s' twice", item.text);
        check_column(status, schema, "--columns", item.text);
    }
    size_t at = 0;
    for (const char *condition; (condition = next_value(options, OPTION_WHERE, &at));) {
        const tld_status status = tld_view_where(chosen->view, condition);
        if (status == TLD_E_INVALID)
            die("cannot read --where '%s'; write COLUMN OP VALUE, with OP one of = != < <= > >= ~ "
                "and a value of the column's type (times take ns, us, ms or s)",
                condition);
        check_column(status, schema, "--where", condition);
    }
    for (struct items item = {0}; next_item(options, OPTION_SORT, &item);)
        check_column(tld_view_sort(chosen->view, item.text), schema, "--sort", item.text);
}

void tables_choose(struct tables *tables, const struct options *options)
{
    *tables = (struct tables){.options = options,
                              .format = option_format(options),
                              .named = options->given & TAKES(TABLE)};
    const bool holds_one = tables->format == TLD_FORMAT_CSV || tables->format == TLD_FORMAT_TSV;
    if (tables->named)
        add_named(tables);
    else
        add_defaults(tables, holds_one);
    if (holds_one && tables->count != 1)
        die("%s holds one table; choose it with -t from %s",
            options->command->formats[tables->format], table_names(options->command).text);
    if (options->given & ROW_OPTIONS)
        shape_rows(tables, main_table(tables));
}

void tables_free(struct tables *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        tld_view_free(tables->chosen[i].view);
}

bool tables_for_people(const struct tables *tables)
{
    return tables->format == TLD_FORMAT_TABLE || tables->format == TLD_FORMAT_MARKDOWN;
}

void tables_offer(struct tables *tables, size_t index)
{
    if (!tables->named && tables->count > 1)
        add(tables, index);
}

void tables_omit(struct tables *tables, size_t index)
{
    if (tables->named || !tables_for_people(tables))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < tables->count; i++) {
        if (tables->chosen[i].index == index)
            tld_view_free(tables->chosen[i].view);
        else
            tables->chosen[kept++] = tables->chosen[i];
    }
    tables->count = kept;
}

static unsigned print_flags(const struct tables *tables)
{
    const option_set given = tables->options->given;
    unsigned flags = output_has_color() ? TLD_PRINT_COLOR : 0;
    if (given & TAKES(VERBATIM))
        flags |= TLD_PRINT_VERBATIM;
    if (given & TAKES(NO_HEADER))
        flags |= TLD_PRINT_NO_HEADER;
    else if (tables->count > 1 || !tables->named)
        flags |= TLD_PRINT_TITLES;
    return flags;
}

void tables_print(const struct tables *tables, const tld_rows *rows)
{
    tld_printer *printer = must_have(
        tld_printer_new((tld_format)tables->format, print_flags(tables), output_write, NULL));
    tld_printer_set_width(printer, output_width());
    for (size_t i = 0; i < tables->count; i++)
        must(tld_printer_table(printer, tables->chosen[i].view, &rows[tables->chosen[i].index]));
    must(tld_printer_finish(printer));
    tld_printer_free(printer);
}
