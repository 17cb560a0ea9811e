/* tldecode export: a capture in the formats of other tools. */
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/profiled.h"
#include "export/raw.h"
#include "export/sqlite.h"
#include "outline/outline.h"

enum {
    FORMAT_CHROME,
    FORMAT_DOT,
    FORMAT_OUTLINE,
    FORMAT_SQLITE,
    FORMAT_RAW
};

static int export_profile(const struct options *options, export_fn *print)
{
    tld_writer *out = output_open(options);
    struct profiled profiled = {0};
    const int status = profiled_read(&profiled, options, options->operands[0], 0);
    if (status != STATUS_TROUBLE) {
        profiled_export(&profiled, out, print);
        output_close();
        profiled_warn(&profiled);
    }
    profiled_free(&profiled);
    return status;
}

static int run(const struct options *options)
{
    switch (option_format(options)) {
    case FORMAT_CHROME:
        return export_profile(options, write_chrome);
    case FORMAT_DOT:
        return export_profile(options, write_dot);
    case FORMAT_OUTLINE:
        return export_profile(options, write_outline);
    case FORMAT_SQLITE:
        return export_sqlite(options);
    default:
        return export_raw(options);
    }
}

const struct command export_command = {
    .name = "export",
    .operands = "CAPTURE",
    .summary = "Write a capture for other tools",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT),
    .formats = (const char *const[]){"chrome", "dot", "outline", "sqlite", "raw", NULL},
    .run = run,
};
