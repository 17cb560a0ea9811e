/* tldecode check: whether captures are whole, and are what the options expect. */
#include <limits.h>

#include "check/findings.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/printout.h"
#include "cli/reading.h"
#include "table/display.h"

struct checker {
    struct request request;
    struct expectations expectations;
    struct findings findings;
    struct checked_file file; /* the one being read */
};

static void read_options(struct checker *checker, const struct options *options)
{
    const char *rules[TLD_RULE_COUNT + 1] = {0};
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++)
        rules[rule] = tld_rule_name(rule);
    for (struct items item = {0}; next_item(options, OPTION_IGNORE, &item);)
        checker->findings.ignored[choose(item.text, rules, "rule")] = true;
    if (checker->findings.ignored[TLD_RULE_UNREADABLE])
        die("--ignore cannot drop 'unreadable': a file that was not read cannot pass");
    checker->findings.failing = options->given & TAKES(STRICT) ? TLD_WARNING : TLD_ERROR;

    struct expectations *expectations = &checker->expectations;
    struct error error;
    size_t at = 0;
    expectations->least_inferences =
        option_number(options, OPTION_MIN_INFERENCES, 0, UINT64_MAX, 0);
    for (const char *text; (text = next_value(options, OPTION_BUDGET, &at));)
        must_accept(expect_budget(expectations, text, &error), &error);
    if (options->given & TAKES(EXPECT))
        must_accept(expect_outline(expectations, option_value(options, OPTION_EXPECT), &error),
                    &error);
}

/* The user asked about these, so none is summed up as a repeat. */
static tld_status keep_unmet(void *user, const tld_problem *problem)
{
    struct run *run = user;
    return problem_log_keep(&run->capture->problems, &run->stream, problem);
}

static tld_status take_run(void *user, struct run *run)
{
    struct checker *checker = user;
    count_work(&checker->file, run->profile);
    return expectations_apply(&checker->expectations, run->profile,
                              &(tld_problem_sink){keep_unmet, run});
}

static tld_status keep_for_file(void *findings, const tld_problem *problem)
{
    return findings_add(findings, 0, problem);
}

static void check_file(void *user, const char *path)
{
    struct checker *checker = user;
    struct findings *findings = &checker->findings;
    struct capture capture;
    checker->file = (struct checked_file){0};
    const bool readable = read_capture(&capture, path, &checker->request) != STATUS_TROUBLE;
    checker->file.name = must_have(tld_arena_string(&findings->text, capture.name));
    checker->file.verdict = readable ? FILE_OK : FILE_UNREADABLE;
    MUST_APPEND(findings->files, checker->file);
    for (size_t i = 0; i < capture.problems.items.count; i++) {
        const struct logged_problem *item = &capture.problems.items.at[i];
        must(findings_add(findings, item->stream ? item->stream->number : 0, &item->problem));
    }
    /* That no budget matches a file that could not be read is no news. */
    must(expectations_conclude(&checker->expectations,
                               &(tld_problem_sink){readable ? keep_for_file : NULL, findings}));
    capture_free(&capture);
}

static void check_operands(struct checker *checker, const struct options *options)
{
    checker->request = request_from(options, NEED_PROFILE);
    checker->request.all_streams = true;
    checker->request.take_run = take_run;
    checker->request.on_problem = NULL;
    checker->request.user = checker;
    for (char **operand = options->operands; *operand; operand++)
        for_each_input(*operand, check_file, checker);
}

static bool fails(const struct findings *findings, const struct finding *finding)
{
    return finding->problem.severity >= findings->failing;
}

static struct name_list failed_rules(const struct findings *findings)
{
    struct name_list rules = {0};
    bool listed[TLD_RULE_COUNT + 1] = {0};
    for (size_t i = 0; i < findings->items.count; i++) {
        const struct finding *finding = &findings->items.at[i];
        const tld_rule rule = tld_rule_of(&finding->problem);
        if (fails(findings, finding) && !listed[rule]) {
            list_name(&rules, "%s", finding->problem.rule);
            listed[rule] = true;
        }
    }
    return rules;
}

/* The word, and the rest of its sentence: "FAIL" and " on over-budget, in 1 of 4 captures". */
struct outcome {
    const char *word;
    struct name_list why;
};

static struct outcome outcome_of(const struct findings *findings)
{
    const size_t files = findings->files.count;
    size_t failed = 0;
    for (size_t i = 0; i < files; i++)
        failed += findings->files.at[i].verdict != FILE_OK;
    struct outcome outcome = {failed ? "FAIL" : "PASS"};
    if (failed)
        list_name(&outcome.why, " on %s, in %zu of %zu capture%s", failed_rules(findings).text,
                  failed, files, tld_plural(files));
    else
        list_name(&outcome.why, ": %zu capture%s checked, and none failed", files,
                  tld_plural(files));
    return outcome;
}

/* Markdown is posted without stderr, and a list of problems does not say whether they fail. */
static void lead_with_verdict(tld_writer *out, const struct outcome *outcome)
{
    tld_putf(out, "**%s**", outcome->word);
    tld_put_prose(out, outcome->why.text, true);
    tld_put(out, "\n\n");
}

static void say_failures(const struct findings *findings, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->items.count; i++) {
        const struct finding *finding = &findings->items.at[i];
        if (fails(findings, finding) && ++count <= most)
            say_error("%s: %s: %s", findings->files.at[finding->file].name, finding->problem.rule,
                      finding->problem.message);
    }
    if (count > most)
        say("and %zu more", count - most);
}

static void print(struct printout *printout, const struct findings *findings, bool quiet)
{
    struct selection *selection = &printout->selection;
    const struct outcome outcome = outcome_of(findings);
    printout->results.findings = findings;
    printout_fill(printout);
    selection_hide_empty(selection);
    if (selection->format == TLD_FORMAT_MARKDOWN && selection->flags & TLD_PRINT_TITLES)
        lead_with_verdict(printout->out, &outcome);
    printout_write(printout);

    if (quiet || output_is_diverted())
        say_failures(findings, quiet ? SIZE_MAX : MOST_FINDINGS_SHOWN);
    for (size_t i = 0; selection_is_for_people(selection) && i < findings->files.count; i++)
        say("%s: %s", findings->files.at[i].name, describe_file(&findings->files.at[i]).text);
    if (output_is_diverted())
        say("%s%s", outcome.word, outcome.why.text);
}

static int run(const struct options *options)
{
    static const int statuses[] = {
        [FILE_OK] = STATUS_FINE, [FILE_FAILED] = STATUS_FAILED, [FILE_UNREADABLE] = STATUS_TROUBLE};
    struct printout printout;
    struct checker checker = {0};
    printout_start(&printout, options);
    read_options(&checker, options);
    check_operands(&checker, options);
    print(&printout, &checker.findings, options->given & TAKES(QUIET));

    const int status = statuses[worst_verdict(&checker.findings)];
    printout_free(&printout);
    expectations_free(&checker.expectations);
    findings_free(&checker.findings);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "CAPTURE...",
    .summary = "Say whether captures, or folders of them, are whole and as expected",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(STRICT) |
               TAKES(IGNORE) | TAKES(MIN_INFERENCES) | TAKES(EXPECT) | TAKES(BUDGET),
    .run = run,
};
