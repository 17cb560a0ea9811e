/* tldecode trend: many runs or variants side by side, and the runs at which a layer changed. */
#include "compare/trend.h"
#include "cli/diagnostics.h"
#include "cli/printout.h"
#include "cli/run_reader.h"

#include <limits.h>

/* By default people get the steps, a column for each run, and then which run is which. */
static void lead_with_steps(struct printout *printout)
{
    struct selection *selection = &printout->selection;
    write_trend_lead(printout->out, &printout->results);
    (void)printout_notes(printout, &trend_notes_table);
    selection_hide(selection, &trend_steps_table);
    if (selection->shaped)
        return;
    must(write_trend_sheet(printout->out, &printout->results));
    selection_hide(selection, &trend_layers_table);
    /* --limit counts layers here, and the key is of no use with runs missing. */
    tld_view_limit(selection_find(selection, &trend_runs_table)->view, SIZE_MAX);
}

static void print(struct printout *printout)
{
    const struct selection *selection = &printout->selection;
    printout_fill(printout);
    if (selection_is_for_people(selection) && !selection->named &&
        !(selection->flags & TLD_PRINT_NO_HEADER))
        lead_with_steps(printout);
    else
        (void)printout_notes(printout, &trend_notes_table);
    printout_write(printout);
}

static int run(const struct options *options)
{
    struct trend trend = {.threshold = chosen_threshold(options)};
    struct printout printout;
    printout_start(&printout, options);

    struct run_list list = {0};
    for (int i = 0; i < options->operand_count; i++)
        read_runs(&list, options->operands[i], options);
    must(problem_log_sum_up(&list.notes));
    const int status = list.status;
    if (status != STATUS_TROUBLE) {
        run_times_make_alike(list.runs.at, list.runs.count);
        trend.runs = list.runs.at;
        trend.run_count = list.runs.count;
        must(trend_follow(&trend));
        must(trend_find_steps(&trend));
        printout.results.notes = &list.notes;
        printout.results.trend = &trend;
        print(&printout);
    }
    printout_free(&printout);
    trend_free(&trend);
    run_list_free(&list);
    return status;
}

const struct command trend_command = {
    .name = "trend",
    .operands = "CAPTURE...",
    .summary = "Follow many runs, and say at which one a layer changed",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(THRESHOLD),
    .run = run,
};
