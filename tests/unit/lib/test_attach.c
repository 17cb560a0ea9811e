/* Analyses that share a parser: their order, their symbol table and their lifetimes. */
#include "fixture.h"
#include "suites.h"

#include "check/audit.h"

static tld_parser *parser;
static tld_profile *profile;
static tld_names *names;
static bytes calls;

static void set_up(void)
{
    parser = tld_parser_new();
    profile = tld_profile_new();
    names = tld_names_new();
}

static void tear_down(void)
{
    tld_profile_free(profile);
    tld_names_free(names);
    bytes_free(&calls);
}

/* Entity 0 is a layer named "conv1", by a key that is declared last. Entity 9 is undeclared. */
#define LATE_KEY                                                                                   \
    METADATA NEW_DIRECTORY MESSAGES(                                                               \
        "1 0.8  0 1.8 'conv1'  0 2.8 'layer'  0 3.8 'type' "                                       \
        "3 3 4.8 0.8 2.8 3.8  3 3 5.8 0.8 1.8 7.8  3 2 6.8 9.8 0.8 0.8 "                           \
        "0 7.8 'name'")

static tld_status note_problem(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s, ", problem->rule);
    return TLD_OK;
}

static tld_status note_end(void *user, const tld_stream_info *stream)
{
    (void)stream;
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_ptr_null(tld_profile_problem(profile, 0));
    ck_assert_pstr_eq(tld_names_name(names, 0), "conv1");
    bytes_printf(user, "end with %s", tld_profile_layer(profile, 0)->name);
    return TLD_OK;
}

/* The audit, the caller's end callback, the names and the profile. */
static const char *const orders[] = {"aenp", "eanp", "epna", "npae", "pean", "nepa"};

START_TEST(callers_end_comes_last_in_any_order)
{
    struct audit *audit = audit_new((tld_problem_sink){note_problem, &calls}, NULL);
    for (const char *next = orders[_i]; *next; next++)
        ASSERT_OK(*next == 'a'   ? audit_attach(audit, parser)
                  : *next == 'e' ? tld_parser_on_end(parser, note_end, &calls)
                  : *next == 'n' ? tld_names_attach(names, parser)
                                 : tld_profile_attach(profile, parser));
    consume(parser, assemble(LATE_KEY, false));
    ck_assert_str_eq(bytes_text(&calls), "dangling-reference, end with conv1");
    audit_free(audit);
}
END_TEST

/* The parser is freed before the profile is finished, or else is fed again afterwards. */
START_TEST(finishing_early_keeps_what_came_and_says_so)
{
    bytes stream = read_capture("armnn-20.08/tiny", ".bin");
    ASSERT_OK(tld_profile_attach(profile, parser));
    ASSERT_OK(tld_parser_feed(parser, stream.data, stream.size));
    if (_i == 0)
        tld_parser_free(parser);
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_str_eq(tld_profile_problem(profile, 0)->rule, "lost-bytes");
    ck_assert_str_eq(tld_profile_layer(profile, 1)->name, "relu");
    if (_i == 1) {
        ck_assert_int_eq(tld_parser_finish(parser), TLD_E_INVALID);
        tld_parser_free(parser);
    }
    bytes_free(&stream);
}
END_TEST

/* The case uses the GUID of "inference", and at offset 1007 labels it "workload". */
START_TEST(a_late_label_changes_no_meaning)
{
    ASSERT_OK(tld_profile_attach(profile, parser));
    consume(parser, read_capture("cases/relabel", ".bin"));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_str_eq(tld_profile_problem(profile, 0)->rule, "duplicate-guid");
    ck_assert_uint_eq(tld_profile_problem(profile, 0)->offset, 1007);
    ck_assert_uint_eq(tld_profile_inference(profile, 0)->span.guid, 1);
}
END_TEST

static tld_status attach_names(void *clear, const tld_stream_info *stream)
{
    (void)stream;
    if (clear)
        tld_parser_clear(parser);
    return tld_names_attach(names, parser);
}

/* With and without tld_parser_clear() between the streams. */
START_TEST(each_stream_has_its_own_symbols)
{
    tld_names *first = tld_names_new();
    ASSERT_OK(tld_names_attach(first, parser));
    ASSERT_OK(tld_parser_on_next_stream(parser, attach_names, _i ? parser : NULL));
    consume(parser, assemble(METADATA NEW_DIRECTORY MESSAGES("0 1.8 'one'")
                                 METADATA NEW_DIRECTORY MESSAGES("0 1.8 'two'"),
                             false));
    ck_assert_pstr_eq(tld_names_name(first, 1), "one");
    tld_names_free(first);
    ck_assert_pstr_eq(tld_names_name(names, 1), "two");
}
END_TEST

SUITE(attach)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_CASES(tests, callers_end_comes_last_in_any_order, orders);
    tcase_add_loop_test(tests, finishing_early_keeps_what_came_and_says_so, 0, 2);
    tcase_add_test(tests, a_late_label_changes_no_meaning);
    tcase_add_loop_test(tests, each_stream_has_its_own_symbols, 0, 2);
}
