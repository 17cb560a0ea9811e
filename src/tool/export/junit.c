/* What check and diff have found, as JUnit XML for a CI dashboard. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "check/findings.h"
#include "compare/verdict.h"
#include "export/exports.h"
#include "export/markup.h"

enum {
    LONGEST_NAME = 1000
};

enum outcome {
    TEST_PASSED,
    TEST_FAILED,
    TEST_SKIPPED
};

struct test_case {
    const char *suite; /* neighbours with the same text here form one suite */
    const char *name;
    enum outcome outcome;
    const char *message;    /* may be NULL; of a case that passed, it is the output */
    const char *class_name; /* set by add_case() */
};

static void put_attribute(tld_writer *out, const char *name, const char *value)
{
    tld_putf(out, " %s=\"", name);
    xml_text(out, value, false);
    tld_put_char(out, '"');
}

static void open_group(tld_writer *out, const char *tag, const char *name,
                       const struct test_case *cases, size_t count)
{
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].outcome == TEST_FAILED;
        skipped += cases[i].outcome == TEST_SKIPPED;
    }
    tld_put(out, tag);
    put_attribute(out, "name", name);
    tld_putf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", count,
             failures, skipped);
}

/* Some dashboards show the attribute and some the content, so both have the message. */
static void put_outcome(tld_writer *out, enum outcome outcome, const char *message)
{
    static const char *const elements[] = {
        [TEST_PASSED] = "system-out", [TEST_FAILED] = "failure", [TEST_SKIPPED] = "skipped"};
    tld_putf(out, "      <%s", elements[outcome]);
    if (outcome != TEST_PASSED)
        put_attribute(out, "message", message);
    tld_put_char(out, '>');
    xml_text(out, message, true);
    tld_putf(out, "</%s>\n", elements[outcome]);
}

static void put_case(tld_writer *out, const struct test_case *test)
{
    tld_put(out, "    <testcase");
    put_attribute(out, "classname", test->class_name);
    put_attribute(out, "name", test->name);
    if (test->outcome == TEST_PASSED && !test->message) {
        tld_put(out, "/>\n");
        return;
    }
    tld_put(out, ">\n");
    put_outcome(out, test->outcome, test->message ? test->message : "");
    tld_put(out, "    </testcase>\n");
}

static void write_junit(tld_writer *out, const char *title, const struct test_case *cases,
                        size_t count)
{
    tld_put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_group(out, "<testsuites", title, cases, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(cases[end].suite, cases[first].suite) == 0)
            end++;
        open_group(out, "  <testsuite", cases[first].suite, cases + first, end - first);
        for (size_t i = first; i < end; i++)
            put_case(out, &cases[i]);
        tld_put(out, "  </testsuite>\n");
    }
    tld_put(out, "</testsuites>\n");
}

/* A failure to add one shows in `text.failed`. */
struct cases {
    TLD_ARRAY(struct test_case) all;
    tld_map uses; /* how often each class and name has come, by their hash */
    tld_arena text;
};

/* Jenkins takes all before a class's last dot for its package, and would call every file "bin". */
static const char *class_of(tld_arena *text, const char *suite)
{
    char *name = tld_arena_string(text, suite);
    for (char *dot = name; dot && (dot = strchr(dot, '.'));)
        *dot = '_';
    return name;
}

/* Returns how often the class and name have now been used. */
static uint32_t count_use(struct cases *cases, const char *class_name, const char *name)
{
    const uint64_t key = tld_name_key(tld_mix(tld_name_key(0, class_name)), name);
    const uint32_t uses = tld_map_get(&cases->uses, key) + 1;
    cases->text.failed |= !tld_map_put(&cases->uses, key, uses);
    return uses;
}

/* GitLab keeps one case for each class and name, so a repeat is numbered: "conv (2)". */
static const char *distinct_name(struct cases *cases, const char *class_name, const char *wanted)
{
    char name[LONGEST_NAME + TLD_NUMBER_SIZE];
    const int length = snprintf(name, sizeof name, "%.*s", LONGEST_NAME, wanted);
    uint32_t number = count_use(cases, class_name, name);
    for (bool taken = number > 1; taken; number++) {
        (void)snprintf(name + length, TLD_NUMBER_SIZE, " (%" PRIu32 ")", number);
        taken = count_use(cases, class_name, name) > 1;
    }
    return tld_arena_string(&cases->text, name);
}

static void add_case(struct cases *cases, struct test_case test)
{
    if (!(test.class_name = class_of(&cases->text, test.suite)))
        return;
    test.name = distinct_name(cases, test.class_name, test.name);
    test.message = tld_arena_string(&cases->text, test.message);
    cases->text.failed |= !TLD_APPEND(cases->all, test);
}

/* Adds the network to a name, if the message begins by giving one. */
static void list_network(struct name_list *name, const char *message)
{
    static const char word[] = "network ";
    if (strncmp(message, word, strlen(word)) != 0)
        return;
    const size_t digits = strspn(message + strlen(word), "0123456789");
    if (digits > 0)
        list_name(name, "%.*s", (int)(strlen(word) + digits), message);
}

static tld_status write_and_free(tld_writer *out, const char *title, struct cases *cases)
{
    const bool whole = !cases->text.failed;
    if (whole)
        write_junit(out, title, cases->all.at, cases->all.count);
    free(cases->all.at);
    tld_map_free(&cases->uses);
    tld_arena_free(&cases->text);
    return whole ? out->status : TLD_E_MEMORY;
}

/* A dashboard follows a case by its name, which therefore has no time, count or offset in it. */
static struct name_list name_finding(const struct finding *finding)
{
    const tld_problem *problem = &finding->problem;
    const tld_rule rule = tld_rule_of(problem);
    struct name_list name = {0};
    list_name(&name, "%s", problem->rule);
    if (finding->stream > 1)
        list_name(&name, "stream %u", finding->stream);
    if (rule == TLD_RULE_OVER_BUDGET)
        list_name(&name, "%s", budget_without_figure(problem->message).text);
    else if (rule == TLD_RULE_UNMATCHED_BUDGET || rule == TLD_RULE_OUTLINE_DIFFERS)
        list_name(&name, "%s", problem->message);
    else
        list_network(&name, problem->message);
    return name;
}

/* Returns whether the case fails. */
static bool add_finding(struct cases *cases, const struct findings *findings,
                        const struct finding *finding)
{
    const tld_problem *problem = &finding->problem;
    const bool fails = problem->severity >= findings->failing;
    const char *file = findings->files.at[finding->file].name;
    char where[2 * TLD_NUMBER_SIZE] = "";
    if (problem->offset != TLD_NO_OFFSET)
        (void)snprintf(where, sizeof where, "offset %" PRIu64 ": ", problem->offset);
    struct name_list message = {0};
    list_name(&message, "%.400s: %s%s", file, where, problem->message);
    add_case(cases, (struct test_case){file, name_finding(finding).text,
                                       fails ? TEST_FAILED : TEST_PASSED, message.text});
    return fails;
}

/* A case for each finding, and one for each file that none of its findings fails. */
tld_status write_check_junit(tld_writer *out, const struct results *results)
{
    const struct findings *findings = results->findings;
    struct cases cases = {0};
    for (size_t i = 0, next = 0; i < findings->files.count; i++) {
        const struct checked_file *file = &findings->files.at[i];
        bool failed = false;
        for (; next < findings->items.count && findings->items.at[next].file == i; next++)
            failed |= add_finding(&cases, findings, &findings->items.at[next]);
        if (!failed)
            add_case(&cases,
                     (struct test_case){file->name, "check",
                                        file->verdict == FILE_OK ? TEST_PASSED : TEST_FAILED,
                                        describe_file(file).text});
    }
    return write_and_free(out, "tldecode check", &cases);
}

static void add_diff_finding(struct cases *cases, const struct diff *diff,
                             const struct diff_finding *finding)
{
    const enum outcome outcome = finding_fails(diff, finding) ? TEST_FAILED : TEST_SKIPPED;
    struct name_list name = {0};
    list_network(&name, finding->text);
    list_name(&name, "%s", finding->subject);
    add_case(cases,
             (struct test_case){gate_names[finding->gate], name.text, outcome, finding->text});
}

/* A case for each finding, and a passing one for each gate that has none and each note. */
tld_status write_diff_junit(tld_writer *out, const struct results *results)
{
    const struct diff *diff = results->diff;
    struct cases cases = {0};
    for (enum gate gate = 0; gate < GATE_COUNT; gate++) {
        const size_t before = cases.all.count;
        for (size_t i = 0; i < diff->findings.count; i++)
            if (diff->findings.at[i].gate == gate)
                add_diff_finding(&cases, diff, &diff->findings.at[i]);
        if (cases.all.count == before)
            add_case(&cases, (struct test_case){gate_names[gate], gate_names[gate], TEST_PASSED});
    }
    struct note_cursor cursor = {0};
    for (const struct logged_problem *note; (note = next_note(results->notes, &cursor));)
        add_case(&cases, (struct test_case){"notes", note->problem.rule, TEST_PASSED,
                                            note->problem.message});
    return write_and_free(out, "tldecode diff", &cases);
}
