/* tldecode export: a capture in the formats of other tools. */
#include "cli/command.h"
#include "cli/export_raw.h"

static int run(const struct options *options)
{
    (void)option_format(options);
    return export_raw(options);
}

const struct command export_command = {
    .name = "export",
    .operands = "CAPTURE",
    .summary = "Write a capture for other tools",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT),
    .formats = (const char *const[]){"raw", NULL},
    .run = run,
};
