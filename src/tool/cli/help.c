#include "cli/help.h"

#include <stdio.h>

enum {
    PAGE_WIDTH = 80,
    NAME_WIDTH = 16,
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
    const tld_schema *schema = table->schema;
    const char *mark = table->main ? " *" : "";
    char name[PAGE_WIDTH];
    (void)snprintf(name, sizeof name, table->on_request ? "(%s)%s" : "%s%s", schema->name, mark);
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
    for (size_t i = 0; command->formats && command->formats[i]; i++)
        tld_putf(out, i ? ", %s" : "\nFormats: %s (default)", command->formats[i]);
    tld_put(out, command->formats ? "\n" : "");
    if (command->table_count)
        tld_put(out,
                "\nTables and their columns; those in brackets are printed only on request:\n");
    for (size_t i = 0; i < command->table_count; i++)
        put_table(out, &command->tables[i]);
}

void put_help(tld_writer *out, const struct command *command)
{
    if (command) {
        put_command_help(out, command);
        return;
    }
    tld_put(out, "Usage: tldecode [COMMAND] [OPTION...] CAPTURE\n"
                 "Decode Arm NN's timeline profiling stream. A CAPTURE of - is standard input.\n"
                 "\nCommands (the first is the default):\n");
    for (size_t i = 0; commands[i]; i++)
        tld_putf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    put_options(out, show_command.options);
    tld_put(out, "\n'tldecode COMMAND --help' lists a command's options, formats and tables.\n"
                 "Exit status: 0 fine; 1 the input is damaged or failed a check; 2 wrong usage,\n"
                 "an input that is no capture, or output that could not be written.\n");
}
