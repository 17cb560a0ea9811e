/* tldecode report and tldecode export: one profile, as tables or as a document. */
#include "cli/diagnostics.h"
#include "cli/printout.h"
#include "cli/reading.h"

enum {
    MOST_WARNINGS = 20 /* of each kind */
};

/* What is wrong with the run, and what could mislead. */
static void warn(const struct run *run)
{
    const char *name = run->capture->name;
    const tld_problem *problem;
    for (size_t i = 0; i < MOST_WARNINGS && (problem = tld_profile_problem(run->profile, i)); i++)
        say("%s: warning: %s", name, problem->message);
    for (size_t i = 0; i < MOST_WARNINGS && (problem = tld_profile_advice(run->profile, i)); i++)
        say("%s: %s: %s", name, tld_severity_name(problem->severity), problem->message);
    if (tld_profile_problem(run->profile, MOST_WARNINGS) ||
        tld_profile_advice(run->profile, MOST_WARNINGS))
        say("%s: further warnings are not shown", name);
    explain_no_messages(run);
}

static int run(const struct options *options)
{
    struct printout printout;
    printout_start(&printout, options);
    const struct request request = request_from(options, printout_needs(&printout));

    struct capture capture;
    const int status = read_capture(&capture, options->operands[0], &request);
    if (status != STATUS_TROUBLE) {
        printout.results.run = capture.runs.at[0];
        printout_fill(&printout);
        selection_hide_empty(&printout.selection);
        printout_write(&printout);
        warn(capture.runs.at[0]);
    }
    printout_free(&printout);
    capture_free(&capture);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "CAPTURE",
    .summary = "Say where the time went",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP),
    .run = run,
};

const struct command export_command = {
    .name = "export",
    .operands = "CAPTURE",
    .summary = "Write a capture for other tools",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT),
    .run = run,
};
