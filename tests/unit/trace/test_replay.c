/* The pairing of a thread's edges, above all where longjmp() has skipped some ends. */
#include "fixture.h"
#include "suites.h"

#include <string.h>

#include "trace/pages.h"
#include "trace/replay.h"

static tld_replay replay;
static tld_traced_thread *thread;
static bytes heard;
static size_t open_count, most_open;

/* Regions with the label "_" are only counted. */
static tld_status take_event(void *user, const tld_trace_event *event)
{
    (void)user;
    open_count = event->edge == TLD_BEGIN ? open_count + 1 : open_count - 1;
    most_open = TLD_MAX(most_open, open_count);
    if (strcmp(event->label, "_") != 0)
        bytes_printf(&heard, "%c%s@%u ", event->edge == TLD_BEGIN ? '+' : '-', event->label,
                     (unsigned)event->timestamp);
    return TLD_OK;
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    (void)user;
    bytes_printf(&heard, "%s ", problem->rule);
    return TLD_OK;
}

static void set_up(void)
{
    replay = (tld_replay){{take_event}, {take_problem}};
    thread = tld_pages_new(sizeof *thread);
    open_count = most_open = 0;
}

/* A label of NUL makes an end. */
static void play(char label, uint32_t depth, uint64_t time)
{
    const struct {
        tld_record record;
        char label[8];
    } edge = {{time, depth, sizeof edge, label ? TLD_NESTED_BEGIN : TLD_NESTED_END}, {label}};
    tld_replay_records(&replay, thread, (const unsigned char *)&edge, sizeof edge);
}

/* The thread ends at 99. */
static void assert_heard(const char *expected)
{
    tld_replay_thread_end(&replay, thread, 99);
    tld_replay_close(&replay, 0);
    ck_assert_str_eq(bytes_text(&heard), expected);
    ck_assert_uint_eq(open_count, 0);
    bytes_free(&heard);
}

/* Each edge is a label, or a dot for an end, and a depth. Their times count from 0. */
static const struct {
    const char *edges;
    const char *heard;
} threads[] = {
    {"a1b2.2.1", "+a@0 +b@1 -b@2 -a@3 "},
    {"a1b2", "+a@0 +b@1 -b@99 -a@99 "},
    {"a1b2c3.1", "+a@0 +b@1 +c@2 skipped-end -c@3 -b@3 -a@3 "},
    {"a1b2c3.3.1", "+a@0 +b@1 +c@2 -c@3 skipped-end -b@4 -a@4 "},
    {"a1b2.1c1d2.1", "+a@0 +b@1 skipped-end -b@2 -a@2 +c@3 +d@4 -d@5 -c@5 "},
    /* Edges were dropped. */
    {"a1b2c2.2.1", "+a@0 +b@1 -b@2 +c@2 -c@3 -a@4 "},
    {"a1.2.1", "+a@0 -a@2 "},
    {".0", "unpaired "},
};

START_TEST(every_region_ends_once)
{
    const char *edges = threads[_i].edges;
    for (size_t i = 0; edges[2 * i]; i++)
        play((char)(edges[2 * i] == '.' ? '\0' : edges[2 * i]), (uint32_t)(edges[2 * i + 1] - '0'),
             i);
    assert_heard(threads[_i].heard);
}
END_TEST

/* A frame takes 16 bytes at the least. */
START_TEST(any_recursion_on_the_usual_stack_is_kept_whole)
{
    const uint32_t deepest = (8 << 20) / 16;
    for (uint32_t depth = 1; depth <= deepest; depth++)
        play('_', depth, 0);
    for (uint32_t depth = deepest; depth > 0; depth--)
        play('\0', depth, 1);
    ck_assert_uint_eq(most_open, deepest);
    assert_heard("");
}
END_TEST

START_TEST(skipped_regions_do_not_pile_up_without_end)
{
    play('a', 1, 0);
    for (uint32_t depth = 2; depth < 2 * TLD_MAX_NESTING; depth++)
        play('_', depth, 1);
    play('\0', 1, 2);
    play('b', 1, 3);
    ck_assert_uint_eq(most_open, TLD_MAX_NESTING);
    assert_heard("+a@0 too-deep skipped-end -a@2 +b@3 -b@99 ");
}
END_TEST

SUITE(replay)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    ADD_CASES(tests, every_region_ends_once, threads);
    tcase_add_test(tests, any_recursion_on_the_usual_stack_is_kept_whole);
    tcase_add_test(tests, skipped_regions_do_not_pile_up_without_end);
}
