/* tldecode diff: what changed between two runs, or two folders of them. */
#include <stdio.h>

#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/printout.h"
#include "cli/reading.h"
#include "compare/verdict.h"

struct side_reader {
    struct request request;
    uint64_t skip;
    struct problem_log *notes;
    struct runs *runs;
    const char *family; /* of the first run */
    int status;         /* the worst so far */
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

/* Whatever bears on the verdict goes into the output, with the name of its file. */
static void keep_notes(struct problem_log *notes, const struct capture *capture)
{
    for (size_t i = 0; i < capture->problems.items.count; i++) {
        tld_problem note = capture->problems.items.at[i].problem;
        char message[2 * TLD_MESSAGE_SIZE];
        const tld_rule rule = tld_rule_of(&note);
        (void)snprintf(message, sizeof message, "%.200s: %s", capture->name, note.message);
        note.message = message;
        if (note.severity > TLD_NOTE &&
            (tld_rule_topic(rule) != TLD_ABOUT_ADVICE ||
             (rule == TLD_RULE_GPU_HOST_TIME && notes->counts[rule] == 0)))
            must(problem_log_add(notes, NULL, &note));
    }
}

static int add_run(struct side_reader *reader, const struct capture *capture)
{
    const char *family = capture->reader->family;
    reader->family = reader->family ? reader->family : family;
    const int order = strcmp(family, reader->family);
    if (order != 0) {
        say_error("%s: %s and %s cannot be compared, since their layers have other names",
                  capture->name, order < 0 ? family : reader->family,
                  order < 0 ? reader->family : family);
        return STATUS_TROUBLE;
    }
    keep_notes(reader->notes, capture);
    const bool was_even = !reader->runs->uneven;
    must(runs_add(reader->runs, capture->runs.at[0]->profile, reader->skip));
    capture->runs.at[0]->profile = NULL;
    if (was_even && reader->runs->uneven)
        say_error("%s: is no repeat of the first run in its folder: its layers differ",
                  capture->name);
    return STATUS_FINE;
}

static tld_status read_run(void *user, const char *path)
{
    struct side_reader *reader = user;
    if (is_earlier_output(path))
        return TLD_OK;
    struct capture capture;
    int status = read_capture(&capture, path, &reader->request);
    if (status != STATUS_TROUBLE && add_run(reader, &capture) == STATUS_TROUBLE)
        status = STATUS_TROUBLE;
    reader->status = TLD_MAX(reader->status, status);
    capture_free(&capture);
    return TLD_OK;
}

/* Returns the exit status so far. */
static int read_sides(struct diff *diff, struct problem_log *notes, const struct options *options)
{
    struct side_reader reader = {request_from(options, NEED_PROFILE),
                                 option_number(options, OPTION_SKIP, 0, UINT64_MAX, 1), notes};
    reader.request.skip = 0;
    for (int side = 0; side < SIDES; side++) {
        struct error error;
        reader.runs = &diff->sides[side];
        must_accept(for_each_capture(options->operands[side], read_run, &reader, &error), &error);
        if (reader.runs->count == 0 && reader.status != STATUS_TROUBLE)
            die("%s: is a folder with no captures in it", options->operands[side]);
    }
    must(problem_log_sum_up(notes));
    return reader.status;
}

/* By default people get the verdict, and then only the layers that changed. */
static void lead_with_verdict(struct printout *printout, const struct diff *diff)
{
    struct selection *selection = &printout->selection;
    write_diff_headline(printout->out, diff, selection);
    selection_hide(selection, &diff_changes_table);
    if (selection->shaped)
        return;
    bool any = false;
    for (size_t i = 0; i < diff->comparison.layers.count; i++)
        any |= diff->comparison.layers.at[i].verdict != VERDICT_SAME;
    must(tld_view_where(selection_find(selection, &diff_layers_table)->view, "verdict != same"));
    if (!any)
        selection_hide(selection, &diff_layers_table);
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
    /* The exit status needs a reason, and tables alone may not give it. */
    const bool needs_reason = !leads && printout->format->traits & FORMAT_TABLES;
    for (size_t i = 0; needs_reason && i < TLD_MIN(diff->findings.count, MOST_FINDINGS_SHOWN); i++)
        if (finding_fails(diff, &diff->findings.at[i]))
            say("%s", diff->findings.at[i].text);
}

static int run(const struct options *options)
{
    if (strcmp(options->operands[0], "-") == 0 && strcmp(options->operands[1], "-") == 0)
        die("only one side can be standard input");
    const double threshold = chosen_threshold(options);
    struct diff diff = {.gates = chosen_gates(options)};
    struct printout printout;
    printout_start(&printout, options);

    struct problem_log notes = {0};
    printout.results.notes = &notes;
    int status = read_sides(&diff, &notes, options);
    if (status != STATUS_TROUBLE) {
        diff.damaged = notes.has_error;
        must(diff_conclude(&diff, threshold));
        print(&printout, &diff);
        status = failed_gates(&diff) ? STATUS_FAILED : STATUS_FINE;
    }
    printout_free(&printout);
    problem_log_free(&notes);
    diff_free(&diff);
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
    .run = run,
};
