/* What check and diff have found, as test cases for a CI dashboard. */
#include <inttypes.h>
#include <stdlib.h>

#include "check/findings.h"
#include "compare/verdict.h"
#include "export/exports.h"
#include "export/junit.h"

/* A failure to add one shows in `text.failed`. */
struct cases {
    TLD_ARRAY(struct test_case) all;
    tld_arena text;
};

static void add_case(struct cases *cases, struct test_case test)
{
    test.name = tld_arena_string(&cases->text, test.name);
    test.message = tld_arena_string(&cases->text, test.message);
    cases->text.failed |= !TLD_APPEND(cases->all, test);
}

static tld_status write_and_free(tld_writer *out, const char *title, struct cases *cases)
{
    const bool whole = !cases->text.failed;
    if (whole)
        write_junit(out, title, cases->all.at, cases->all.count);
    free(cases->all.at);
    tld_arena_free(&cases->text);
    return whole ? out->status : TLD_E_MEMORY;
}

/* Returns whether the case fails. */
static bool add_finding(struct cases *cases, const struct findings *findings,
                        const struct finding *finding)
{
    const tld_problem *problem = &finding->problem;
    const bool fails = problem->severity >= findings->failing;
    struct name_list name = {0};
    list_name(&name, "%s", problem->rule);
    if (finding->stream > 1)
        list_name(&name, "stream %u", finding->stream);
    if (problem->offset != TLD_NO_OFFSET)
        list_name(&name, "offset %" PRIu64, problem->offset);
    add_case(cases, (struct test_case){findings->files.at[finding->file].name, name.text,
                                       fails ? TEST_FAILED : TEST_PASSED, problem->message});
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

/* A case for each finding, and a passing one for each gate that has none. */
tld_status write_diff_junit(tld_writer *out, const struct results *results)
{
    const struct diff *diff = results->diff;
    struct cases cases = {0};
    for (enum gate gate = 0; gate < GATE_COUNT; gate++) {
        const size_t before = cases.all.count;
        for (size_t i = 0; i < diff->findings.count; i++) {
            const struct diff_finding *finding = &diff->findings.at[i];
            const enum outcome outcome = finding_fails(diff, finding) ? TEST_FAILED : TEST_SKIPPED;
            if (finding->gate == gate)
                add_case(&cases, (struct test_case){gate_names[gate], finding->subject, outcome,
                                                    finding->text});
        }
        if (cases.all.count == before)
            add_case(&cases, (struct test_case){gate_names[gate], gate_names[gate], TEST_PASSED});
    }
    return write_and_free(out, "tldecode diff", &cases);
}
