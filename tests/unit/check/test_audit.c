/* The audit of GUIDs, on streams spelled out by hand and on real captures. */
#include "fixture.h"
#include "suites.h"

#include "check/audit.h"
#include "profile/store.h"

static tld_status note_rule(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s ", problem->rule);
    return TLD_OK;
}

static void assert_rules(bytes stream, const char *expected)
{
    bytes rules = {0};
    tld_parser *parser = tld_parser_new();
    struct audit *audit = audit_new((tld_problem_sink){note_rule, &rules}, NULL);
    ASSERT_OK(audit_attach(audit, parser));
    consume(parser, stream);
    ck_assert_str_eq(bytes_text(&rules), expected);
    audit_free(audit);
    bytes_free(&rules);
}

#define NEW(messages) METADATA NEW_DIRECTORY MESSAGES(messages)
#define OLD(messages) METADATA OLD_DIRECTORY MESSAGES(messages)
#define TYPE "14196220359693045352.8 "
#define LAYER "14761340794127440397.8 "
#define CHILD "18272465571891610131.8 "
#define EXECUTION_OF "9336796706855316644.8 "
#define ROLES "0 " CHILD "'child' 0 " EXECUTION_OF "'execution_of' "

static const struct {
    const char *fields;
    const char *rules;
} streams[] = {
    /* Labels, entities and classes may be declared again, but only as the same thing. */
    {NEW("0 1.8 'a'  0 1.8 'a'  1 2.8  1 2.8  2 3.8 1.8  2 3.8 1.8"), ""},
    {NEW("0 1.8 'a'  0 1.8 'b'"), "duplicate-guid "},
    {NEW("1 1.8  0 1.8 'a'"), "duplicate-guid "},
    {NEW("4 500.8 42 1.8  4 600.8 42 1.8"), "duplicate-guid "},
    {NEW("1 0.8  3 2 1.8 0.8 0.8 0.8  3 2 1.8 0.8 0.8 0.8"), "duplicate-guid "},

    /* A reference may point forward. One that leads nowhere is reported once. */
    {NEW("3 2 1.8 2.8 2.8 0.8  1 2.8"), ""},
    {NEW("3 2 1.8 3.8 3.8 0.8  3 2 2.8 3.8 3.8 0.8"), "dangling-reference "},
    {NEW("2 1.8 2.8"), "dangling-reference "},
    {NEW("1 0.8  3 3 1.8 0.8 " LAYER "0.8"), "dangling-reference "},
    {OLD("1 0.8  3 3 1.8 0.8 " LAYER), ""},
    /* An undeclared workload is for the profile to judge. */
    {NEW(ROLES "1 1.8  1 2.8  3 0 3.8 1.8 2.8 " CHILD "3 0 4.8 0.8 2.8 " EXECUTION_OF), ""},

    /* A trace that names its writer also marks its end. Those of release 0.1.0 do neither. */
    {NEW("0 1.8 'tldecode.writer x'  0 2.8 'tldecode.end'"), ""},
    {NEW("0 1.8 'tldecode.writer x'  0 2.8 'tldecode.clocks 1 2'"), "unfinished-trace "},
    {NEW("0 1.8 'tldecode.boot x'  0 2.8 'tldecode.clocks 1 2'"), ""},

    /* Twelve missing GUIDs in a row are a loss, unless something explains them. */
    {NEW("1 1.8  1 13.8"), ""},
    {NEW("1 1.8  1 14.8"), "lost-packets "},
    {NEW("1 1.8  1 14.8  1 7.8"), ""},
    {NEW("1 1000.8"), ""},
    {NEW("1 1.8") NEW_DIRECTORY MESSAGES("1 1000.8"), ""},
    {NEW("0 " TYPE "'type' 0 " LAYER "'layer'  1 1.8  1 2.8  3 3 50.8 2.8 " LAYER TYPE), ""},

    /* A lone GUID far from the count is a changed byte, and hides no later loss. */
    {NEW("1 1.8  1 0x10002.8  1 3.8"), "bad-packet "},
    {NEW("1 0x10001.8  1 2.8"), "bad-packet "},
    {NEW("1 1.8  1 0x10002.8  1 3.8  1 40.8  1 41.8"), "bad-packet lost-packets "},
    {NEW("1 1.8  1 0x10002.8  1 0x20000.8  1 0x20001.8"), "lost-packets lost-packets "},
    {NEW("1 1.8  4 5.8 42 20.8  1 2.8  1 11.8  1 19.8  1 20.8"), "duplicate-guid "},
};

START_TEST(reports_what_breaks_a_rule)
{
    assert_rules(assemble(streams[_i].fields, false), streams[_i].rules);
}
END_TEST

static const char *const whole_captures[] = {
    "armnn-20.02/convnet", "armnn-20.05/convnet", "armnn-20.08/convnet",
    "armnn-20.08/toggled", "armnn-21.08/convnet", "armnn-20.08/activated-late",
};

START_TEST(passes_a_whole_capture)
{
    assert_rules(read_capture(whole_captures[_i], ".bin"), "");
}
END_TEST

static tld_status note_problem(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s at %llu\n", problem->rule, (unsigned long long)problem->offset);
    return TLD_OK;
}

/* Returns the problems, and stores whether a loss was known before the stream ended. */
static bytes audit_keeping(const bytes *stream, enum tld_keeping keeps, bool *knew_of_loss)
{
    bytes problems = {0};
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    profile->keeps = keeps;
    profile->instalment = keeps == TLD_KEEP_NOTHING ? 2 : TLD_USUAL_INSTALMENT;
    struct audit *audit = audit_new((tld_problem_sink){note_problem, &problems}, profile);
    ASSERT_OK(tld_profile_attach(profile, parser));
    ASSERT_OK(audit_attach(audit, parser));
    *knew_of_loss = false;
    for (size_t at = 0; at < stream->size; at += 1000) {
        ASSERT_OK(tld_parser_feed(parser, stream->data + at, TLD_MIN(stream->size - at, 1000)));
        *knew_of_loss |= audit_missing_so_far(audit) > 0;
    }
    ASSERT_OK(tld_parser_finish(parser));
    audit_free(audit);
    tld_profile_free(profile);
    tld_parser_free(parser);
    return problems;
}

static const struct {
    const char *capture;
    bool has_loss;
} endless[] = {
    {"damaged/packets-lost", true},        {"armnn-20.08/convnet", false},
    {"armnn-20.08/two-threads", false},    {"armnn-20.08/toggled", false},
    {"armnn-20.08/activated-late", false}, {"armnn-23.08/x86-64/async-partial", false},
};

START_TEST(forgetting_old_guids_changes_no_finding)
{
    bytes stream = read_capture(endless[_i].capture, ".bin");
    bool knew_of_loss;
    bytes whole = audit_keeping(&stream, TLD_KEEP_SPANS, &knew_of_loss);
    bytes bounded = audit_keeping(&stream, TLD_KEEP_NOTHING, &knew_of_loss);
    ck_assert_str_eq(bytes_text(&bounded), bytes_text(&whole));
    ck_assert_int_eq(whole.size > 0, endless[_i].has_loss);
    ck_assert_int_eq(knew_of_loss, endless[_i].has_loss);
    bytes_free(&stream);
    bytes_free(&whole);
    bytes_free(&bounded);
}

START_TEST(gaps_left_by_another_runtime_are_no_loss)
{
    bytes stream = read_capture("cases/two-runtimes", ".bin");
    bool knew_of_loss;
    bytes problems = audit_keeping(&stream, _i ? TLD_KEEP_NOTHING : TLD_KEEP_SPANS, &knew_of_loss);
    ck_assert_ptr_nonnull(strstr(bytes_text(&problems), "shared-guids"));
    ck_assert_ptr_null(strstr(bytes_text(&problems), "lost-packets"));
    bytes_free(&stream);
    bytes_free(&problems);
}
END_TEST

SUITE(audit)
{
    ADD_CASES(tests, reports_what_breaks_a_rule, streams);
    ADD_CASES(tests, passes_a_whole_capture, whole_captures);
    ADD_CASES(tests, forgetting_old_guids_changes_no_finding, endless);
    tcase_add_loop_test(tests, gaps_left_by_another_runtime_are_no_loss, 0, 2);
}
