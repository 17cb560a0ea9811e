/* Commands, which COMMANDS lists, and their formats, which formats.c lists. */
#ifndef TLD_CLI_COMMAND_H
#define TLD_CLI_COMMAND_H

#include "cli/options.h"
#include "export/exports.h"

/* Its tables and its formats name it, in their own lists. */
struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    int least_operands;
    int most_operands;
    option_set options;
    int (*run)(const struct options *options); /* returns the exit status */
};

enum format_trait {
    FORMAT_TABLES = 1 << 0,    /* it prints the tables that the options choose */
    FORMAT_ONE_TABLE = 1 << 1, /* and holds only one */
    FORMAT_BINARY = 1 << 2,    /* it is not for a terminal */
    FORMAT_MERGES = 1 << 3,    /* it can hold several captures */
    FORMAT_STREAMED = 1 << 4   /* the command writes it as the input is read, with no `write` */
};

struct format {
    const char *name;
    const char *commands[6]; /* those that take it */
    write_fn *write;         /* NULL if the tool was built without `library` */
    unsigned traits;
    tld_format style;                             /* of one that the library prints */
    unsigned needs;                               /* of the loader, besides what its tables need */
    bool (*has_table)(const struct table *table); /* set if its tables and columns are fixed */
    const char *library;
    const char *extension; /* of its files, if that is not its name */
};

/* In the order of the help. Each is defined in the file of its name. */
#define COMMANDS(X)                                                                                \
    X(show) X(dump) X(report) X(check) X(diff) X(trend) X(export) X(cut) X(record) X(top)
#define X(name) extern const struct command name##_command;
COMMANDS(X)
#undef X

/* Steps through a command's formats, from `*at` = 0: the default first, and then NULL. */
const struct format *next_format(const struct command *command, size_t *at);

/* The help for one command, or for all `commands` if it is NULL. --table asks about columns. */
void put_help(tld_writer *out, const struct command *const *commands, const struct command *command,
              const struct options *options);

#endif
