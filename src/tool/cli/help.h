/* The text of --help, made from the same tables that the commands run on. */
#ifndef TLD_CLI_HELP_H
#define TLD_CLI_HELP_H

#include "base/writer.h"
#include "cli/command.h"

/* The help for one command, or for all `commands` if it is NULL. --table asks about columns. */
void put_help(tld_writer *out, const struct command *const *commands, const struct command *command,
              const struct options *options);

#endif
