/* What a long run's latencies show: their far end, their medians and their drift. */
#include "fixture.h"
#include "suites.h"

#include <string.h>

/* Inferences in which the first layer takes `from` microseconds, and `step` more each time. */
struct stretch {
    int count, from, step;
};

/* The second layer takes `steady` microseconds. */
static tld_profile *build(const struct stretch *stretches, uint64_t steady, uint64_t skip)
{
    tld_profile *profile = tld_profile_new();
    tld_id id;
    ASSERT_OK(tld_profile_add_network(profile, &id));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "varied", "CpuAcc", &id));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "steady", "CpuAcc", &id));
    for (; stretches->count > 0; stretches++) {
        for (int i = 0; i < stretches->count; i++) {
            const uint64_t varied = (uint64_t)(stretches->from + i * stretches->step) * 1000;
            tld_span span = {.duration = varied + steady * 1000, .thread = TLD_NONE};
            ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
            span.duration = varied;
            ASSERT_OK(tld_profile_add_span(profile, &span));
            ASSERT_OK(tld_profile_add_kernel_run(profile, "kernel", varied / 2));
            span = (tld_span){varied, steady * 1000, .inference = span.inference, 1, TLD_NONE};
            ASSERT_OK(tld_profile_add_span(profile, &span));
        }
    }
    ASSERT_OK(tld_profile_finish(profile, skip));
    return profile;
}

static const struct {
    struct stretch stretches[3];
    uint64_t p99;
} percentiles[] = {
    {{{1, 70}}, 70000},       {{{2, 100, 100}}, 199000},      {{{101, 100, -1}}, 99000},
    {{{1000, 1, 1}}, 990010}, {{{1, 1010}, {99, 10}}, 20000},
};

START_TEST(the_99th_percentile_interpolates)
{
    tld_profile *profile = build(percentiles[_i].stretches, 5, 0);
    ck_assert_uint_eq(tld_profile_layer(profile, 0)->p99, percentiles[_i].p99);
    ck_assert_uint_eq(tld_profile_layer(profile, 0)->kernel_p99, percentiles[_i].p99 / 2);
    ck_assert_uint_eq(tld_profile_network(profile, 0)->p99, percentiles[_i].p99 + 5000);
    tld_profile_free(profile);
}
END_TEST

START_TEST(one_stall_moves_the_share_and_not_the_median_share)
{
    tld_profile *profile = build((struct stretch[3]){{4, 10}, {1, 1310}}, 30, 0);
    ck_assert_double_eq_tol(tld_profile_layer(profile, 0)->share, 90, 1e-9);
    ck_assert_double_eq_tol(tld_profile_layer(profile, 0)->median_share, 25, 1e-9);
    ck_assert_double_eq_tol(tld_profile_layer(profile, 1)->median_share, 75, 1e-9);
    tld_profile_free(profile);
}
END_TEST

static const struct {
    struct stretch stretches[4];
    const char *says; /* NULL if there is no drift */
    uint64_t skip;
} runs[] = {
    {{{60, 12100}, {40, 17000}},
     "rose from 12.1 ms in the first quarter of the run to 17.0 ms in the last"},
    {{{100, 10000, 50}}, "rose from 10.6 ms in the first quarter of the run to 14.4 ms"},
    {{{1, 90000}, {19, 10000}, {20, 13000}}, "rose from 10.0 ms"},
    {{{50, 20000}, {50, 10000}}, "fell from 20.0 ms"},
    {{{1, 90000}, {9, 10000}, {10, 13000}}, "rose from 10.0 ms"},
    {{{30, 10000, 200}}, "rose from 10.6 ms in the first quarter of the run to 15.2 ms"},
    {{{19, 10000}, {20, 12000}}},
    {{{100, 10000}}},
    {{{100, 10000, 10}}},
    /* Warm-up, outliers at the end, a slow spell that passes, and too short a run. */
    {{{25, 30000}, {75, 10000}}},
    {{{90, 10000}, {10, 90000}}},
    {{{40, 10000}, {20, 30000}, {40, 10000}}},
    {{{9, 10000}, {10, 30000}}},
    {{{50, 10000}, {50, 30000}}, .skip = 50},
};

START_TEST(drift_is_noted_only_if_it_lasts)
{
    tld_profile *profile = build(runs[_i].stretches, 0, runs[_i].skip);
    const char *said = NULL;
    const tld_problem *advice;
    for (size_t i = 0; (advice = tld_profile_advice(profile, i)); i++)
        if (strcmp(advice->rule, "latency-drift") == 0)
            said = advice->message;
    ck_assert_msg(runs[_i].says ? said && strstr(said, runs[_i].says) : !said, "said %s",
                  said ? said : "nothing");
    tld_profile_free(profile);
}
END_TEST

SUITE(latency)
{
    ADD_CASES(tests, the_99th_percentile_interpolates, percentiles);
    tcase_add_test(tests, one_stall_moves_the_share_and_not_the_median_share);
    ADD_CASES(tests, drift_is_noted_only_if_it_lasts, runs);
}
