/* How applications come, fall idle and go, by a clock that the test moves. */
#include "common/clock.h"
#include "fixture.h"
#include "suites.h"
#include "top/snapshot.h"

#define WINDOW (10 * TLD_SECOND)

static struct monitor monitor;
static struct snapshot snapshot;
static struct feed feed;
static void *connection;

static void set_up(void)
{
    monitor = (struct monitor){WINDOW};
    snapshot = (struct snapshot){0};
    feed = (struct feed){&monitor};
    feed_open(&feed, "test");
    ASSERT_OK(feed.receiver.open(feed.receiver.user, NULL, &connection));
}

static void tear_down(void)
{
    ASSERT_OK(feed_close(&feed));
    snapshot_free(&snapshot);
    monitor_free(&monitor);
    ck_assert_uint_eq(monitor.room, MOST_TALLIES);
}

/* Each call is a new application. */
static void play(const char *name, uint64_t now)
{
    bytes stream = read_capture(name, ".bin");
    feed.arrival = now;
    ASSERT_OK(
        feed.receiver.data(connection, FROM_APPLICATION, (uint8_t *)stream.data, stream.size));
    bytes_free(&stream);
}

static enum activity activity_at(uint64_t now)
{
    ASSERT_OK(snapshot_take(&snapshot, &monitor, now));
    return snapshot.networks.at[0].application->activity;
}

START_TEST(silence_counts_after_a_tenth_of_the_window)
{
    ck_assert_int_eq(activity_at(0), STARTING);
    play("armnn-20.08/tiny", WINDOW);
    ck_assert_int_eq(activity_at(WINDOW), RUNNING);
    const struct figures *figures = &monitor.applications[0]->figures;
    const uint64_t end = figures->end;
    ck_assert_int_eq(activity_at(WINDOW + 3 * TLD_SECOND), RUNNING);
    ck_assert_uint_eq(figures->end, end + 2 * TLD_SECOND);
    ck_assert_int_eq(activity_at(3 * WINDOW), IDLE);
    ck_assert(!snapshot.networks.at[0].network && snapshot.layers.count == 0);

    ASSERT_OK(feed.receiver.close(connection));
    ck_assert_int_eq(activity_at(9 * WINDOW), ENDED);
    ck_assert_uint_eq(figures->end, end);
    ck_assert_uint_gt(snapshot.layers.count, 0);
}

START_TEST(a_counter_sample_is_no_work)
{
    /* Family 3, with 8 bytes: a timestamp and no values. */
    static const uint8_t sample[16] = {[3] = 3 << 2, [4] = 8};
    play("armnn-20.08/tiny", 0);
    feed.arrival = 2 * WINDOW;
    ASSERT_OK(feed.receiver.data(connection, FROM_APPLICATION, sample, sizeof sample));
    ck_assert_int_eq(activity_at(2 * WINDOW), IDLE);
    ck_assert(!monitor.damaged);
}

START_TEST(one_that_has_ended_stays_for_a_window)
{
    play("armnn-20.08/tiny", 0);
    play("armnn-20.08/convnet", 0);
    ck_assert_int_eq(activity_at(0), ENDED);
    ck_assert_uint_eq(snapshot.layers.at[0].application->number, 2);
    ck_assert_int_eq(activity_at(WINDOW - 1), ENDED);
    ck_assert_int_eq(activity_at(WINDOW), RUNNING);
    ck_assert_uint_eq(monitor.count, 1);
}

START_TEST(those_that_were_never_shown_are_counted)
{
    for (int i = 0; i < MOST_APPLICATIONS + 3; i++)
        play("armnn-20.08/tiny", 0);
    (void)activity_at(0);
    ck_assert_uint_eq(snapshot.networks.at[0].application->number, 4);
    ck_assert_uint_eq(snapshot.notes.items.count, 1);
    ck_assert_ptr_nonnull(strstr(snapshot.notes.items.at[0].problem.message, "3 applications"));
}

SUITE(monitor)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, silence_counts_after_a_tenth_of_the_window);
    tcase_add_test(tests, a_counter_sample_is_no_work);
    tcase_add_test(tests, one_that_has_ended_stays_for_a_window);
    tcase_add_test(tests, those_that_were_never_shown_are_counted);
}
