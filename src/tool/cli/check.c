/* tldecode check: whether captures are whole, and are what the options expect. */
#include <limits.h>

#include "check/findings.h"
#include "cli/diagnostics.h"
#include "cli/printout.h"
#include "cli/reading.h"

struct checker {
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

static void check_file(struct checker *checker, const struct request *request, const char *path)
{
    struct findings *findings = &checker->findings;
    struct capture capture;
    checker->file = (struct checked_file){0};
    const bool readable = read_capture(&capture, path, request) != STATUS_TROUBLE;
    checker->file.name = capture.name;
    checker->file.verdict = readable ? FILE_OK : FILE_UNREADABLE;
    must(TLD_APPEND(findings->files, checker->file) ? TLD_OK : TLD_E_MEMORY);
    for (size_t i = 0; i < capture.problems.items.count; i++) {
        const struct logged_problem *item = &capture.problems.items.at[i];
        must(findings_add(findings, item->stream ? item->stream->number : 0, &item->problem));
    }
    /* That no budget matches a file that could not be read is no news. */
    must(expectations_conclude(&checker->expectations,
                               &(tld_problem_sink){readable ? keep_for_file : NULL, findings}));
    capture_free(&capture);
}

static void say_failures(const struct findings *findings)
{
    for (size_t i = 0; i < findings->items.count; i++) {
        const struct finding *finding = &findings->items.at[i];
        if (finding->problem.severity >= findings->failing)
            say_error("%s: %s: %s", findings->files.at[finding->file].name, finding->problem.rule,
                      finding->problem.message);
    }
}

static int run(const struct options *options)
{
    static const int statuses[] = {
        [FILE_OK] = STATUS_FINE, [FILE_FAILED] = STATUS_FAILED, [FILE_UNREADABLE] = STATUS_TROUBLE};
    struct printout printout;
    struct checker checker = {0};
    const struct findings *findings = &checker.findings;
    printout_start(&printout, options);
    read_options(&checker, options);
    struct request request = request_from(options, NEED_PROFILE);
    request.all_streams = true;
    request.take_run = take_run;
    request.on_problem = NULL;
    request.user = &checker;
    for (char **path = options->operands; *path; path++)
        check_file(&checker, &request, *path);

    printout.results.findings = findings;
    printout_fill(&printout);
    selection_hide_empty(&printout.selection);
    printout_write(&printout);
    if (options->given & TAKES(QUIET))
        say_failures(findings);
    for (size_t i = 0; selection_is_for_people(&printout.selection) && i < findings->files.count;
         i++)
        say("%s: %s", findings->files.at[i].name, describe_file(&findings->files.at[i]).text);

    const int status = statuses[worst_verdict(findings)];
    printout_free(&printout);
    expectations_free(&checker.expectations);
    findings_free(&checker.findings);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "CAPTURE...",
    .summary = "Say whether captures are whole and as expected",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(STRICT) |
               TAKES(IGNORE) | TAKES(MIN_INFERENCES) | TAKES(EXPECT) | TAKES(BUDGET),
    .run = run,
};
