/* tldecode diff: what changed between two runs, or two folders of them. */
#include "cli/diagnostics.h"
#include "cli/diff_print.h"
#include "cli/diff_side.h"
#include "cli/output.h"

enum {
    FORMAT_JUNIT = TLD_FORMAT_MARKDOWN + 1
};

static double chosen_threshold(const struct options *options)
{
    const char *text = option_value(options, OPTION_THRESHOLD);
    double percent = 15;
    if (text && (!tld_parse_percent(text, &percent) || percent < 0))
        die("--threshold takes a percentage, such as 15 or 7.5%%, not '%s'", text);
    return percent / 100;
}

static unsigned chosen_gates(const struct options *options)
{
    const char *choices[GATE_DAMAGE + 1] = {0};
    memcpy(choices, gate_names, GATE_DAMAGE * sizeof choices[0]);
    unsigned gates = 0;
    for (struct items item = {0}; next_item(options, OPTION_FAIL_ON, &item);)
        gates |= 1U << choose(item.text, choices, "--fail-on value");
    return gates ? gates : (1U << GATE_DAMAGE) - 1;
}

static int run(const struct options *options)
{
    struct tables tables;
    tables_choose(&tables, options);
    if (tables.format == FORMAT_JUNIT)
        refuse_options(options, TABLE_OPTIONS & ~TAKES(FORMAT), "-f junit");
    if (strcmp(options->operands[0], "-") == 0 && strcmp(options->operands[1], "-") == 0)
        die("only one side can be standard input");
    const double threshold = chosen_threshold(options);
    struct diff_result result = {.gates = chosen_gates(options)};
    tld_writer *out = output_open(options);

    struct runs sides[SIDES] = {0};
    int status = read_sides(sides, options);
    if (status != STATUS_TROUBLE) {
        must(compare_runs(&result.comparison, sides, threshold));
        diff_conclude(&result, sides, status == STATUS_FAILED);
        if (tables.format == FORMAT_JUNIT)
            print_diff_junit(out, &result);
        else
            print_diff_tables(out, &tables, &result);
        output_close();
        status = diff_fails(&result) ? STATUS_FAILED : STATUS_FINE;
    }
    diff_result_free(&result);
    runs_free(&sides[SIDE_BASE]);
    runs_free(&sides[SIDE_NEW]);
    tables_free(&tables);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Say what changed; either side may be a folder of repeated runs",
    .least_operands = 2,
    .most_operands = 2,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(THRESHOLD) |
               TAKES(FAIL_ON),
    .formats = (const char *const[]){TABLE_FORMATS, "junit", NULL},
    .tables = diff_tables,
    .table_count = DIFF_TABLE_COUNT,
    .run = run,
};
