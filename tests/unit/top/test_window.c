/* The arithmetic of top's window, on inferences whose times are chosen to be added by hand. */
#include <math.h>

#include "common/clock.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "suites.h"
#include "top/figures.h"

#define MS TLD_MILLISECOND
#define LENGTH (2 * TLD_SECOND) /* so that a slice is 100 ms */
#define EPOCH (1000 * TLD_SECOND)
#define ROOM 10000

enum {
    CONV, /* the ids of the layers; the last is of a second network */
    RELU,
    POOL
};

static tld_profile *profile;
static size_t room;
static struct window window;
static struct figures figures;

static void set_up(void)
{
    tld_id id;
    profile = tld_profile_new();
    ASSERT_OK(tld_profile_add_network(profile, &id));
    ASSERT_OK(tld_profile_add_network(profile, &id));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "conv", "CpuAcc", &id));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "relu", "CpuAcc", &id));
    ASSERT_OK(tld_profile_add_layer(profile, 1, "pool", "GpuAcc", &id));
    room = ROOM;
    window = (struct window){LENGTH, &room};
}

static void tear_down(void)
{
    window_clear(&window);
    ck_assert_uint_eq(room, ROOM);
    figures_free(&figures);
    tld_profile_free(profile);
}

static tld_inference *begin(tld_id network, uint64_t start, uint64_t duration)
{
    tld_id id;
    const tld_span span = {start, duration, TLD_NO_GUID, network, .thread = TLD_NONE};
    ASSERT_OK(tld_profile_add_inference(profile, &span, true, &id));
    return &profile->inferences.at[id];
}

static void run_layer(const tld_inference *inference, tld_id layer, uint64_t duration)
{
    tld_span span = inference->span;
    span.layer = layer;
    span.duration = duration;
    ASSERT_OK(tld_profile_add_span(profile, &span));
}

static void hand_over(void)
{
    ASSERT_OK(window_add(&window, profile));
    profile->inferences.count = profile->spans.count = 0;
}

/* Of which conv takes a half, and relu a quarter. */
static void infer(uint64_t start, uint64_t duration)
{
    const tld_inference *inference = begin(0, start, duration);
    run_layer(inference, CONV, duration / 2);
    run_layer(inference, RELU, duration / 4);
    hand_over();
}

static const struct network_figures *look(uint64_t idle)
{
    ASSERT_OK(figures_update(&figures, &window, idle, profile));
    return figures.networks.at;
}

START_TEST(a_young_window_starts_with_the_first_inference)
{
    for (uint64_t i = 0; i < 5; i++)
        infer(EPOCH + i * 120 * MS, 20 * MS);
    const struct network_figures *network = look(0);
    ck_assert_uint_eq(figures.start, EPOCH);
    ck_assert_uint_eq(figures.end, EPOCH + 500 * MS);
    ck_assert_double_eq_tol(network->rate, 10, 1e-9);
    ck_assert_uint_eq(network->latency.median, 20 * MS);
    ck_assert_str_eq(figures.layers.at[0].name, "conv");
    ck_assert_uint_eq(figures.layers.at[0].total, 50 * MS);
    ck_assert_double_eq_tol(figures.layers.at[0].share, 200.0 / 3, 1e-9);
}

START_TEST(old_work_drops_out)
{
    for (uint64_t i = 0; i < 1000; i++)
        infer(EPOCH + i * 10 * MS, i < 800 ? 8 * MS : 4 * MS);
    const struct network_figures *network = look(0);
    ck_assert_uint_eq(figures.start, EPOCH + 8000 * MS);
    ck_assert_uint_eq(network->inferences, 200);
    ck_assert_uint_eq(network->latency.max, 4 * MS);
    ck_assert_double_eq_tol(network->rate, 200 / 1.994, 1e-9);
    ck_assert_uint_eq(figures.layers.at[1].count, 200);
    ck_assert_uint_eq(figures.layers.at[1].max, MS);
    ck_assert_uint_eq(ROOM - room, (size_t)3 * SLICES);
}

START_TEST(idling_lowers_the_rate_until_nothing_is_left)
{
    for (uint64_t i = 0; i < 200; i++)
        infer(EPOCH + i * 10 * MS, 4 * MS);
    ck_assert_double_eq_tol(look(1000 * MS)->rate, 100 / 1.994, 1e-9);
    (void)look(LENGTH);
    ck_assert_uint_eq(figures.networks.count + figures.layers.count, 0);

    infer(EPOCH + 60 * TLD_SECOND, 50 * MS);
    ck_assert_double_eq_tol(look(0)->rate, 1 / 1.95, 1e-9);
}

START_TEST(an_inference_longer_than_the_window_counts_whole)
{
    infer(EPOCH, 8 * TLD_SECOND);
    ck_assert_uint_eq(look(0)->latency.median, 8 * TLD_SECOND);
    ck_assert_uint_eq(figures.layers.at[0].total, 4 * TLD_SECOND);
}

START_TEST(a_late_inference_counts_where_it_ended)
{
    infer(EPOCH + 5000 * MS, MS);
    infer(EPOCH + 4000 * MS, 2 * MS);
    infer(EPOCH + 1000 * MS, 3 * MS);
    ck_assert_uint_eq(look(0)->latency.total, 3 * MS);
    ck_assert_uint_eq(look(1000 * MS)->latency.total, MS);
}

START_TEST(a_timestamp_far_ahead_does_not_hide_what_follows)
{
    infer(UINT64_MAX - 10 * MS, MS);
    ck_assert_uint_eq(look(MS)->inferences, 1);
    for (uint64_t i = 0; i < 10; i++)
        infer(EPOCH + i * 10 * MS, 4 * MS);
    ck_assert_uint_eq(look(0)->latency.min, 4 * MS);
    ck_assert_uint_eq(figures.end, EPOCH + 94 * MS);
}

static const size_t counts[] = {1, 2, 3, 20, 1000};

START_TEST(quantiles_are_within_one_percent_of_the_exact_ones)
{
    uint64_t values[1000];
    for (unsigned bits = 1; bits <= 40; bits += 3) {
        for (size_t i = 0; i < counts[_i]; i++) {
            values[i] = tld_mix(i + bits) >> (64 - bits);
            (void)begin(0, 10 * EPOCH - values[i], values[i]);
        }
        hand_over();
        const tld_stats exact = tld_summarise(values, counts[_i]);
        const tld_stats found = look(0)->latency;
        ck_assert(found.min == exact.min && found.max == exact.max && found.total == exact.total);
        ck_assert_double_le(fabs((double)found.median - (double)exact.median),
                            (double)exact.median / 100 + 1);
        ck_assert_double_le(fabs((double)found.p95 - (double)exact.p95),
                            (double)exact.p95 / 100 + 1);
        window_clear(&window);
    }
}

START_TEST(only_sound_inferences_have_a_latency)
{
    tld_inference *inference = begin(0, EPOCH, 0);
    run_layer(inference, CONV, 9 * MS);
    inference->finished = false;
    inference->failed = true;
    begin(0, EPOCH + 100 * MS, 0)->finished = false;
    inference = begin(0, EPOCH + 200 * MS, 0);
    run_layer(inference, CONV, MS);
    run_layer(inference, TLD_NONE, 2 * MS);
    inference->asynchronous = true;
    infer(EPOCH + 496 * MS, 4 * MS);

    const struct network_figures *network = look(0);
    ck_assert(network->failed == 1 && network->unfinished == 1 && network->asynchronous == 1);
    ck_assert_uint_eq(network->latency.count, 1);
    ck_assert_double_eq_tol(network->rate, 4, 1e-9);
    ck_assert_uint_eq(network->unattributed, 2 * MS);
    ck_assert_double_eq_tol(figures.layers.at[0].share, 50, 1e-9);
}

START_TEST(networks_are_kept_apart)
{
    run_layer(begin(1, EPOCH, 90 * MS), POOL, 80 * MS);
    infer(EPOCH + 100 * MS, 4 * MS);
    const struct network_figures *networks = look(0);
    ck_assert(networks[0].latency.p95 == 4 * MS && !networks[0].on_gpu);
    ck_assert(networks[1].latency.p95 == 90 * MS && networks[1].on_gpu);
    ck_assert(figures.layers.at[2].network == 2 && figures.layers.at[2].index == 1);
    ck_assert_double_eq(figures.layers.at[2].share, 100);
}

START_TEST(a_flaw_lasts_as_long_as_its_window)
{
    infer(EPOCH, MS);
    window_mark(&window, FLAW_LOSS);
    (void)look(10 * LENGTH);
    ck_assert_uint_eq(figures.flaws, FLAW_LOSS);
    infer(EPOCH + 5000 * MS, MS);
    infer(EPOCH + 6900 * MS, MS);
    (void)look(0);
    ck_assert_uint_eq(figures.flaws, FLAW_LOSS);
    infer(EPOCH + 7000 * MS, MS);
    (void)look(0);
    ck_assert_uint_eq(figures.flaws, 0);
}

START_TEST(running_out_of_room_is_a_flaw)
{
    room = 2;
    infer(EPOCH, MS);
    (void)look(0);
    ck_assert(figures.flaws == FLAW_NO_ROOM && figures.layers.count == 1);
    room = ROOM - 2;
}

SUITE(window)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_young_window_starts_with_the_first_inference);
    tcase_add_test(tests, old_work_drops_out);
    tcase_add_test(tests, idling_lowers_the_rate_until_nothing_is_left);
    tcase_add_test(tests, an_inference_longer_than_the_window_counts_whole);
    tcase_add_test(tests, a_late_inference_counts_where_it_ended);
    tcase_add_test(tests, a_timestamp_far_ahead_does_not_hide_what_follows);
    ADD_CASES(tests, quantiles_are_within_one_percent_of_the_exact_ones, counts);
    tcase_add_test(tests, only_sound_inferences_have_a_latency);
    tcase_add_test(tests, networks_are_kept_apart);
    tcase_add_test(tests, a_flaw_lasts_as_long_as_its_window);
    tcase_add_test(tests, running_out_of_room_is_a_flaw);
}
