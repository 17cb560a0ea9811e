/* What describes a command. Each has a file of its own, and main.c lists them. */
#ifndef TLD_CLI_COMMAND_H
#define TLD_CLI_COMMAND_H

#include <tldecode/table.h>

#include "cli/options.h"

/* The formats of every command that prints tables, in the order of tld_format. */
#define TABLE_FORMATS "table", "csv", "tsv", "json", "jsonl", "markdown"

struct table {
    const tld_schema *schema;
    bool on_request; /* printed only if --table names it */
    bool main;       /* what one-table options act on, unless another is chosen */
};

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    int least_operands;
    int most_operands;
    option_set options;
    const char *const *formats; /* the default first; ends with NULL */
    const struct table *tables;
    size_t table_count;
    int (*run)(const struct options *options); /* returns the exit status */
};

extern const struct command show_command;
extern const struct command dump_command;
extern const struct command report_command;
extern const struct command check_command;
extern const struct command diff_command;
extern const struct command export_command;
extern const struct command record_command;

/* All of them, ending with NULL. */
extern const struct command *const commands[];

#endif
