/* The text of --help, made from the same lists that the commands run on. */
#include <stdio.h>

#include "cli/command.h"

enum {
    PAGE_WIDTH = 80,
    NAME_WIDTH = 16,
    COLUMN_WIDTH = 20,
    OPTION_WIDTH = 26
};

static void put_options(tld_writer *out, option_set options)
{
    tld_put(out, "\nOptions:\n");
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        if (!(options >> id & 1))
            continue;
        char name[PAGE_WIDTH];
        (void)snprintf(name, sizeof name, "--%s %s", spec->name,
                       spec->argument ? spec->argument : "");
        if (spec->letter)
            tld_putf(out, "  -%c, ", spec->letter);
        else
            tld_put(out, "      ");
        tld_putf(out, "%-*s %s\n", OPTION_WIDTH, name, spec->help);
    }
}

static void put_table(tld_writer *out, const struct table *table)
{
    const tld_schema *schema = &table->schema;
    const char *mark = table->flags & TABLE_MAIN ? " *" : "";
    char name[PAGE_WIDTH];
    (void)snprintf(name, sizeof name, table->flags & TABLE_ON_REQUEST ? "(%s)%s" : "%s%s",
                   schema->name, mark);
    tld_putf(out, "  %-*s", NAME_WIDTH, name);

    size_t used = 2 + NAME_WIDTH;
    for (size_t i = 0; i < schema->column_count; i++) {
        const size_t length = strlen(schema->columns[i].name) + 1;
        if (used + length > PAGE_WIDTH) {
            tld_putf(out, "\n  %-*s", NAME_WIDTH, "");
            used = 2 + NAME_WIDTH;
        }
        tld_putf(out, " %s", schema->columns[i].name);
        used += length;
    }
    tld_put_char(out, '\n');
}

static void put_command_help(tld_writer *out, const struct command *command)
{
    tld_putf(out, "Usage: tldecode %s [OPTION...] %s\n%s.\n", command->name, command->operands,
             command->summary);
    put_options(out, command->options);
    size_t at = 0;
    const struct format *format;
    for (bool first = true; (format = next_format(command, &at)); first = false)
        tld_putf(out, first ? "\nFormats: %s (default)" : ", %s", format->name);
    tld_put(out, command->options & TAKES(FORMAT) ? "\n" : "");
    if (!(command->options & TAKES(TABLE)))
        return;
    tld_put(out, "\nTables and their columns; those in brackets are printed only on request:\n");
    at = 0;
    for (const struct table *table; (table = next_table(command->name, &at));)
        put_table(out, table);
    tld_put(out, "\nWith -t NAME, --help says what each column of that table holds.\n");
}

/* Returns whether the command has a table of that name. */
static bool put_columns(tld_writer *out, const struct command *command, const char *name)
{
    size_t at = 0;
    const struct table *table;
    while ((table = next_table(command->name, &at)) && strcmp(table->schema.name, name) != 0)
        continue;
    if (table)
        tld_putf(out, "Columns of %s -t %s:\n", command->name, name);
    for (size_t i = 0; table && i < table->schema.column_count; i++)
        tld_putf(out, "  %-*s %s\n", COLUMN_WIDTH, table->schema.columns[i].name, table->help[i]);
    return table != NULL;
}

void put_help(tld_writer *out, const struct command *const *commands, const struct command *command,
              const struct options *options)
{
    bool explained = false;
    for (struct items item = {0}; next_item(options, OPTION_TABLE, &item);)
        explained |= put_columns(out, command ? command : &show_command, item.text);
    if (explained)
        return;
    if (command) {
        put_command_help(out, command);
        tld_putf(out, "\nThe manual is 'man tldecode-%s'.\n", command->name);
        return;
    }
    tld_put(out, "Usage: tldecode [COMMAND] [OPTION...] CAPTURE\n"
                 "Decode Arm NN's timeline profiling stream. A CAPTURE of - is standard input.\n"
                 "\nCommands (the first is the default):\n");
    for (size_t i = 0; commands[i]; i++)
        tld_putf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    put_options(out, show_command.options);
    tld_put(out, "\n'tldecode COMMAND --help' lists a command's options, formats and tables.\n"
                 "The manual is 'man tldecode', and 'man tldecode-COMMAND' for each command.\n"
                 "Exit status: 0 fine; 1 the input is damaged or failed a check; 2 wrong usage,\n"
                 "an input that is no capture, or output that could not be written.\n");
}
