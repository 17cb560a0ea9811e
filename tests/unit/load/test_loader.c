/* Every kind of input gives runs and problems in the same way. captures/README.md has the facts. */
#include "fixture.h"
#include "load/loader.h"
#include "load/run_folder.h"
#include "suites.h"

#include <string.h>

static const struct request profiles = {NEED_PROFILE, .all_streams = true};

static const struct {
    const char *path;
    size_t runs;
    uint64_t inferences; /* of the first, or 0 if they are not known */
    const char *rule;    /* of the first problem */
} readable[] = {
    {CAPTURES "/armnn-20.08/convnet.bin", 1, 20, "all-cpuref"},
    {CAPTURES "/pcap/two-clients.pcap", 2, 0, "all-cpuref"},
    {CAPTURES "/damaged/killed.bin", 1, 8, "unfinished-inference"},
    {CAPTURES "/damaged/cut-mid-packet.bin", 1, 0, "cut-packet"},
    {CAPTURES "/damaged/never-acknowledged.bin", 1, 0, "never-acknowledged"},
#ifdef HAVE_JSON_C
    {CAPTURES "/json/convnet.json", 1, 20, "all-cpuref"},
#endif
};

START_TEST(a_profile_comes_with_its_problems)
{
    struct capture capture;
    ASSERT_OK(capture_load(&capture, readable[_i].path, &profiles));
    ck_assert_uint_eq(capture.runs.count, readable[_i].runs);
    if (readable[_i].inferences)
        ck_assert_uint_eq(tld_profile_network(capture.runs.at[0]->profile, 0)->latency.count,
                          readable[_i].inferences);
    ck_assert_pstr_eq(next_note(&capture.problems, &(struct note_cursor){0})->problem.rule,
                      readable[_i].rule);
    ck_assert(capture.problems.has_error == (strcmp(readable[_i].rule, "all-cpuref") != 0));
    ck_assert(capture.problems.damaged == (strcmp(readable[_i].rule, "cut-packet") == 0));
    capture_free(&capture);
}
END_TEST

static const struct {
    const char *path;
    struct request request;
    const char *cause;
} refused[] = {
    {CAPTURES "/absent", {0}, "No such file"},
    {CAPTURES, {0}, "is a folder"},
    {"/dev/null", {0}, "is empty"},
    {CAPTURES "/README.md", {NEED_PROFILE}, "not an Arm NN capture"},
    {CAPTURES "/json/convnet.json", {TLD_RECORD_ALL}, "has no packets"},
    {CAPTURES "/pcap/two-clients.pcap", {0}, "holds 2 streams"},
    {CAPTURES "/pcap/two-clients.pcap", {.stream = 3}, "has no stream 3"},
    {CAPTURES "/pcap/two-clients.pcap", {.filter.port = 1}, "no TCP connection"},
};

START_TEST(a_refusal_gives_its_cause)
{
    struct capture capture;
    ck_assert_int_eq(capture_load(&capture, refused[_i].path, &refused[_i].request), E_REFUSED);
    ck_assert_uint_eq(capture.problems.items.count, 1);
    ck_assert_ptr_nonnull(strstr(capture.problems.items.at[0].problem.message, refused[_i].cause));
    capture_free(&capture);
}
END_TEST

static tld_status misuse(void *user, struct run *run)
{
    return tld_parser_on_label(run->stream.parser, NULL, user);
}

START_TEST(a_mistake_in_a_call_does_not_pass_for_a_refusal)
{
    struct capture capture;
    const struct request request = {.attach = misuse};
    ck_assert_int_eq(capture_load(&capture, readable[0].path, &request), TLD_E_INVALID);
    capture_free(&capture);
}
END_TEST

static tld_status note_name(void *names, const char *path)
{
    bytes_printf(names, "%s ", path + strlen(CAPTURES "/repeats/"));
    return TLD_OK;
}

START_TEST(a_folder_stands_for_its_files)
{
    bytes names = {0};
    struct error error;
    ASSERT_OK(for_each_capture(CAPTURES "/repeats", note_name, &names, &error));
    ASSERT_OK(for_each_capture(CAPTURES "/repeats/slow/run3.bin", note_name, &names, &error));
    ASSERT_OK(for_each_capture(CAPTURES "/repeats/base/", note_name, &names, &error));
    ck_assert_str_eq(bytes_text(&names),
                     "slow/run3.bin base/run1.bin base/run2.bin base/run3.bin base/run4.bin ");
    bytes_free(&names);
}
END_TEST

START_TEST(repeats_are_summed_up)
{
    struct problem_log log = {0};
    for (uint64_t offset = 1; offset <= 12; offset++)
        ASSERT_OK(problem_log_add(&log, NULL, &(tld_problem){TLD_ERROR, "garbage", offset, "x"}));
    ASSERT_OK(problem_log_sum_up(&log));
    ck_assert_uint_eq(log.items.count, 6);
    ck_assert_uint_eq(log.items.at[5].problem.offset, 12);
    ck_assert_str_eq(log.items.at[5].problem.message,
                     "7 more of this kind (garbage) up to here, 12 in all");
    problem_log_free(&log);
}
END_TEST

SUITE(loader)
{
    ADD_CASES(tests, a_profile_comes_with_its_problems, readable);
    ADD_CASES(tests, a_refusal_gives_its_cause, refused);
    tcase_add_test(tests, a_mistake_in_a_call_does_not_pass_for_a_refusal);
    tcase_add_test(tests, a_folder_stands_for_its_files);
    tcase_add_test(tests, repeats_are_summed_up);
}
