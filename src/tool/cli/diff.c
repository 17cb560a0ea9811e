/* tldecode diff: what changed between two runs, two folders of them, or two commands. */
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/printout.h"
#include "cli/rounds.h"
#include "cli/run_reader.h"
#include "compare/verdict.h"

static unsigned chosen_gates(const struct options *options)
{
    const char *choices[GATE_DAMAGE + 1] = {0};
    memcpy(choices, gate_names, GATE_DAMAGE * sizeof choices[0]);
    unsigned gates = 0;
    for (struct items item = {0}; next_item(options, OPTION_FAIL_ON, &item);)
        gates |= 1U << choose(item.text, choices, "--fail-on value");
    return gates ? gates : (1U << GATE_DAMAGE) - 1;
}

/* By default people get the verdict, and then only the layers whose change matters. */
static void lead_with_verdict(struct printout *printout, const struct diff *diff)
{
    struct selection *selection = &printout->selection;
    write_diff_headline(printout->out, diff, selection);
    selection_hide(selection, &diff_changes_table);
    if (selection->shaped)
        return;
    bool any = false;
    for (size_t i = 0; i < diff->comparison.layers.count; i++) {
        const struct judgement *layer = &diff->comparison.layers.at[i];
        any |= layer->verdict != VERDICT_SAME && layer->reason != REASON_TOO_SMALL;
    }
    tld_view *view = selection_find(selection, &diff_layers_table)->view;
    must(tld_view_where(view, "verdict != same"));
    must(tld_view_where(view, "reason != small"));
    if (!any)
        selection_hide(selection, &diff_layers_table);
}

/* A tld_write_fn for a text that comes in one piece. */
static tld_status say_lines(void *user, const void *data, size_t size)
{
    (void)user;
    for (const char *line = data, *end; (end = memchr(line, '\n', size)); line = end + 1) {
        if (end > line)
            say("%.*s", (int)(end - line), line);
        size -= (size_t)(end + 1 - line);
    }
    return TLD_OK;
}

static void say_headline(const struct diff *diff)
{
    static tld_writer out;
    tld_writer_init(&out, say_lines, NULL);
    write_diff_headline(&out, diff, &(struct selection){.format = TLD_FORMAT_TABLE});
    must(tld_writer_flush(&out));
}

static void say_failures(const struct diff *diff)
{
    for (size_t i = 0, said = 0; i < diff->findings.count && said < MOST_FINDINGS_SHOWN; i++) {
        if (!finding_fails(diff, &diff->findings.at[i]))
            continue;
        say("%s", diff->findings.at[i].text);
        said++;
    }
}

static void print(struct printout *printout, const struct diff *diff)
{
    const bool leads = selection_is_for_people(&printout->selection) && !printout->selection.named;
    printout->results.diff = diff;
    printout_fill(printout);
    if (leads)
        lead_with_verdict(printout, diff);
    (void)printout_notes(printout, &diff_notes_table);
    printout_write(printout);
    /* The exit status needs a reason on the console, which a file or bare tables do not give. */
    if (output_is_diverted())
        say_headline(diff);
    else if (!leads && printout->format->traits & FORMAT_TABLES)
        say_failures(diff);
}

static void point_out_uneven(const struct diff *diff)
{
    for (int side = 0; side < SIDES; side++) {
        const size_t run = diff->comparison.figures[side].first_uneven;
        if (run > 0)
            say_error("%s: is no repeat of the first run of its side: its layers differ",
                      diff->sides[side].runs[run].file);
    }
}

static void check_capture_options(const struct options *options)
{
    refuse_options(options, RUN_OPTIONS, "diff, unless with --run");
    if (strcmp(options->operands[0], "-") == 0 && strcmp(options->operands[1], "-") == 0)
        die("only one side can be standard input");
}

/* Returns false if a capture could not be read. */
static bool compare_captures(struct diff *diff, struct run_list *list,
                             const struct options *options, double threshold)
{
    read_runs(list, options->operands[SIDE_BASE], options);
    const size_t base_runs = list->runs.count;
    read_runs(list, options->operands[SIDE_NEW], options);
    if (list->status == STATUS_TROUBLE)
        return false;
    run_times_make_alike(list->runs.at, list->runs.count);
    diff->sides[SIDE_BASE] = (struct side){list->runs.at, base_runs};
    diff->sides[SIDE_NEW] = (struct side){list->runs.at + base_runs, list->runs.count - base_runs};
    diff->damaged = list->notes.has_error;
    must(diff_conclude(diff, threshold));
    return true;
}

static int run(const struct options *options)
{
    const bool records = options->given & TAKES(RUN);
    const double threshold = chosen_threshold(options);
    struct diff diff = {.gates = chosen_gates(options),
                        .is_strict = options->given & TAKES(FAIL_ON)};
    struct rounds rounds;
    if (records)
        rounds_prepare(&rounds, options);
    else
        check_capture_options(options);
    struct printout printout;
    printout_start(&printout, options);

    struct run_list list = {0};
    int status = STATUS_TROUBLE;
    if (records)
        compare_commands(&diff, &list, &rounds, threshold);
    if (records || compare_captures(&diff, &list, options, threshold)) {
        must(problem_log_sum_up(&list.notes));
        printout.results.notes = &list.notes;
        point_out_uneven(&diff);
        print(&printout, &diff);
        status = failed_gates(&diff) ? STATUS_FAILED : STATUS_FINE;
    }
    printout_free(&printout);
    diff_free(&diff);
    run_list_free(&list);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Say what changed; either side may be a folder of repeated runs",
    .least_operands = 2,
    .most_operands = 2,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(THRESHOLD) |
               TAKES(FAIL_ON) | RUN_OPTIONS,
    .run = run,
};
