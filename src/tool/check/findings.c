#include "check/findings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/diagnostics.h"
#include "export/junit.h"
#include "table/cell.h"

static const char *const rule_names[] = {
#define X(id, name, severity) name,
    TLD_RULES(X)
#undef X
        NULL};

static const tld_column columns[] = {
    {"file", TLD_COLUMN_TEXT},
    {"stream", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"offset", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"severity", TLD_COLUMN_TEXT},
    {"rule", TLD_COLUMN_TEXT},
    {"message", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE},
};

const struct table findings_table = {TLD_SCHEMA("problems", "Problems", columns), .main = true};

void findings_init(struct findings *findings, const struct options *options)
{
    *findings =
        (struct findings){.failing = options->given & TAKES(STRICT) ? TLD_WARNING : TLD_ERROR};
    for (struct items item = {0}; next_item(options, OPTION_IGNORE, &item);)
        findings->ignored[choose(item.text, rule_names, "rule")] = true;
    if (findings->ignored[TLD_RULE_UNREADABLE])
        die("--ignore cannot drop 'unreadable': a file that was not read cannot pass");
}

void findings_free(struct findings *findings)
{
    free(findings->items.at);
    free(findings->files.at);
    tld_arena_free(&findings->text);
}

static struct checked_file *current_file(const struct findings *findings)
{
    return &findings->files.at[findings->files.count - 1];
}

struct checked_file *findings_begin(struct findings *findings)
{
    must_succeed(TLD_APPEND(findings->files, (struct checked_file){0}));
    return current_file(findings);
}

static bool is_ignored(const struct findings *findings, const tld_problem *problem)
{
    for (size_t rule = 0; rule < TLD_RULE_COUNT; rule++)
        if (findings->ignored[rule] && strcmp(problem->rule, rule_names[rule]) == 0)
            return true;
    return false;
}

void findings_add(struct findings *findings, unsigned stream, const tld_problem *problem)
{
    if (is_ignored(findings, problem))
        return;
    struct finding finding = {findings->files.count - 1, stream, *problem};
    finding.problem.message = must_have(tld_arena_string(&findings->text, problem->message));
    must_succeed(TLD_APPEND(findings->items, finding));
    current_file(findings)->counts[problem->severity]++;
}

static int status_of(const struct findings *findings, const struct checked_file *file)
{
    if (file->unreadable)
        return STATUS_TROUBLE;
    for (size_t severity = findings->failing; severity <= TLD_ERROR; severity++)
        if (file->counts[severity])
            return STATUS_FAILED;
    return STATUS_FINE;
}

int findings_exit_status(const struct findings *findings)
{
    int worst = STATUS_FINE;
    for (size_t i = 0; i < findings->files.count; i++) {
        const int status = status_of(findings, &findings->files.at[i]);
        if (status > worst)
            worst = status;
    }
    return worst;
}

static void fetch_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct findings *findings = source;
    const struct finding *finding = &findings->items.at[row];
    const tld_problem *problem = &finding->problem;
    (void)wanted;
    *cells++ = tld_text_cell(findings->files.at[finding->file].name);
    *cells++ = tld_optional_cell(finding->stream != 0, finding->stream);
    *cells++ = tld_optional_cell(problem->offset != TLD_NO_OFFSET, problem->offset);
    *cells++ = tld_text_cell(tld_severity_name(problem->severity));
    *cells++ = tld_text_cell(problem->rule);
    *cells = tld_text_cell(problem->message);
}

tld_rows findings_rows(const struct findings *findings)
{
    return (tld_rows){findings->items.count, fetch_row, findings};
}

static void list_count(struct name_list *list, uint64_t count, const char *noun)
{
    char text[2 * TLD_NUMBER_SIZE];
    (void)snprintf(text, sizeof text, "%" PRIu64 " %s%s", count, noun, tld_plural(count));
    list_name(list, "%s", text);
}

/* Such as "ok, 1 network, 20 inferences, 1 note". */
static struct name_list describe(const struct findings *findings, const struct checked_file *file)
{
    static const char *const verdicts[] = {
        [STATUS_FINE] = "ok", [STATUS_FAILED] = "failed", [STATUS_TROUBLE] = "unreadable"};
    struct name_list list = {0};
    list_name(&list, "%s", verdicts[status_of(findings, file)]);
    if (file->unreadable)
        return list;
    if (file->networks > 0 || file->regions == 0) {
        list_count(&list, file->networks, "network");
        list_count(&list, file->inferences, "inference");
    }
    if (file->regions > 0)
        list_count(&list, file->regions, "region");
    for (int severity = TLD_ERROR; severity >= TLD_NOTE; severity--)
        if (file->counts[severity])
            list_count(&list, file->counts[severity], tld_severity_name((tld_severity)severity));
    return list;
}

void findings_sum_up(const struct findings *findings)
{
    for (size_t i = 0; i < findings->files.count; i++) {
        const struct checked_file *file = &findings->files.at[i];
        say("%s: %s", file->name, describe(findings, file).text);
    }
}

void findings_say_failures(const struct findings *findings)
{
    for (size_t i = 0; i < findings->items.count; i++) {
        const struct finding *finding = &findings->items.at[i];
        if (finding->problem.severity >= findings->failing)
            say_error("%s: %s: %s", findings->files.at[finding->file].name, finding->problem.rule,
                      finding->problem.message);
    }
}

static void list_place(struct name_list *list, const char *noun, uint64_t number)
{
    char text[2 * TLD_NUMBER_SIZE];
    (void)snprintf(text, sizeof text, "%s %" PRIu64, noun, number);
    list_name(list, "%s", text);
}

static struct test_case case_of_finding(struct findings *findings, const struct finding *finding)
{
    const tld_problem *problem = &finding->problem;
    struct name_list name = {0};
    list_name(&name, "%s", problem->rule);
    if (finding->stream > 1)
        list_place(&name, "stream", finding->stream);
    if (problem->offset != TLD_NO_OFFSET)
        list_place(&name, "offset", problem->offset);
    return (struct test_case){findings->files.at[finding->file].name,
                              must_have(tld_arena_string(&findings->text, name.text)),
                              problem->severity >= findings->failing ? TEST_FAILED : TEST_PASSED,
                              problem->message};
}

/* The case that stands for a file where no finding of its own fails it. */
static struct test_case case_of_file(struct findings *findings, const struct checked_file *file)
{
    return (struct test_case){
        file->name, "check", file->unreadable ? TEST_FAILED : TEST_PASSED,
        must_have(tld_arena_string(&findings->text, describe(findings, file).text))};
}

void findings_print_junit(struct findings *findings, tld_writer *out)
{
    TLD_ARRAY(struct test_case) cases = {0};
    size_t next = 0;
    for (size_t i = 0; i < findings->files.count; i++) {
        const struct checked_file *file = &findings->files.at[i];
        const size_t end =
            next + file->counts[TLD_NOTE] + file->counts[TLD_WARNING] + file->counts[TLD_ERROR];
        bool failed = false;
        for (; next < end; next++) {
            const struct test_case test = case_of_finding(findings, &findings->items.at[next]);
            must_succeed(TLD_APPEND(cases, test));
            failed |= test.outcome == TEST_FAILED;
        }
        if (!failed)
            must_succeed(TLD_APPEND(cases, case_of_file(findings, file)));
    }
    write_junit(out, "tldecode check", cases.at, cases.count);
    free(cases.at);
}
