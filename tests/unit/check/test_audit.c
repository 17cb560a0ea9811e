/* The audit of GUIDs, on streams spelled out by hand and on real captures. */
#include "fixture.h"
#include "suites.h"

#include "check/audit.h"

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

SUITE(audit)
{
    ADD_CASES(tests, reports_what_breaks_a_rule, streams);
    ADD_CASES(tests, passes_a_whole_capture, whole_captures);
}
