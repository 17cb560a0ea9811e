/* What the checks say of real captures that are fed to them piece by piece. */
#include "base/compiler.h"
#include "record/inspection.h"
#include "record/scratch.h"
#include "suites.h"

static struct inspected inspect(const char *name, uint64_t limit)
{
    bytes capture = read_capture(name, ".bin");
    struct inspection *inspection = inspection_new(limit);
    tld_parser *parser = tld_parser_new();
    for (size_t at = 0, size; at < capture.size; at += size) {
        /* Each piece is of whole packets, and the first is enough to reach a low limit. */
        const size_t least = limit == INSPECTION_LIMIT ? 1000 : (size_t)limit;
        for (size = 0; at + size < capture.size &&
                       (size < least || tld_parser_stream(parser)->bytes != at + size);
             size++)
            (void)tld_parser_feed(parser, capture.data + at + size, 1);
        inspection_feed(inspection, (const uint8_t *)capture.data + at, size, true);
    }
    const struct inspected verdict = inspection_report(inspection, "run.bin", &notice_log);
    inspection_free(inspection);
    tld_parser_free(parser);
    bytes_free(&capture);
    return verdict;
}

START_TEST(a_whole_run_has_no_problem)
{
    const struct inspected verdict = inspect("armnn-20.08/convnet", INSPECTION_LIMIT);
    ck_assert(verdict.complete && !verdict.damaged && verdict.problems == 0);
    ck_assert_uint_eq(verdict.inferences, 20);
}

static const struct {
    const char *capture;
    const char *notice;
    bool damaged;
} faults[] = {
    {"damaged/packets-lost", "error: lost-packets: ", true},
    {"damaged/cut-mid-packet", "error: cut-packet: ", true},
    {"damaged/killed", "error: unfinished-inference: ", false},
    {"damaged/load-failed", "error: half-declared-network: ", false},
    {"armnn-23.08/aarch64/inferences-failed", "error: failed-inference: ", false},
    {"armnn-23.08/x86-64/async", "warning: asynchronous: ", false},
    {"armnn-23.08/x86-64/async-partial", "warning: asynchronous: ", false},
};

START_TEST(a_problem_is_named_and_only_a_loss_is_damage)
{
    const struct inspected verdict = inspect(faults[_i].capture, INSPECTION_LIMIT);
    ck_assert(verdict.complete && verdict.problems > 0);
    ck_assert_int_eq(verdict.damaged, faults[_i].damaged);
    assert_noticed(faults[_i].notice);
}

START_TEST(past_its_limit_it_says_so_and_blames_nothing_on_the_cut)
{
    const struct inspected verdict = inspect("armnn-20.08/convnet", 20000 + 700 * (uint64_t)_i);
    ck_assert(!verdict.complete && !verdict.damaged && verdict.problems == 0);
    assert_noticed_once("only the first 2");
}

SUITE(inspection)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, a_whole_run_has_no_problem);
    tcase_add_loop_test(tests, a_problem_is_named_and_only_a_loss_is_damage, 0, TLD_COUNT(faults));
    tcase_add_loop_test(tests, past_its_limit_it_says_so_and_blames_nothing_on_the_cut, 0, 6);
}
