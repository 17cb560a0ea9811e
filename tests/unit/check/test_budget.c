/* Budgets, and the other expectations of check. */
#include "check/expectations.h"
#include "fixture.h"
#include "suites.h"

#include <string.h>

/* Three inferences of 1, 2 and 6 ms. "conv:1" takes half of each, and "idle" never runs. */
static tld_profile *build(void)
{
    static const uint64_t milliseconds[] = {1, 2, 6};
    tld_profile *profile = tld_profile_new();
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE};
    tld_id idle;
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    ASSERT_OK(tld_profile_add_layer(profile, span.network, "conv:1", "CpuAcc", &span.layer));
    ASSERT_OK(tld_profile_add_layer(profile, span.network, "idle", "CpuAcc", &idle));
    for (size_t i = 0; i < COUNT(milliseconds); i++, span.start += 10000000) {
        span.duration = milliseconds[i] * 1000000;
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        span.duration /= 2;
        ASSERT_OK(tld_profile_add_span(profile, &span));
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

static tld_status note_problem(void *said, const tld_problem *problem)
{
    bytes_printf(said, "%s: %s\n", problem->rule, problem->message);
    return TLD_OK;
}

/* `expected` is a part of what is reported, or NULL if nothing should be. Frees the expectations.
 */
static void assert_reports(struct expectations *expectations, const char *expected)
{
    bytes said = {0};
    tld_profile *profile = build();
    ASSERT_OK(expectations_apply(expectations, profile, &(tld_problem_sink){note_problem, &said}));
    ASSERT_OK(expectations_conclude(expectations, &(tld_problem_sink){note_problem, &said}));
    ck_assert_msg(expected ? strstr(bytes_text(&said), expected) != NULL : said.size == 0,
                  "reported \"%s\"", bytes_text(&said));
    bytes_free(&said);
    tld_profile_free(profile);
    expectations_free(expectations);
}

static const struct {
    const char *budget, *reported;
} budgets[] = {
    {"@inference:median<=2ms", NULL},
    {"@inference:median<2ms", "over-budget: network 1: the median inference time is 2.00 ms"},
    {"@inference:min<1001us", NULL},
    {"@inference:mean<3ms", "mean inference time is 3.00 ms"},
    {"@inference:p95<5.5ms", "p95 inference time is 5.60 ms"},
    {"@inference:p99<5.7ms", "p99 inference time is 5.92 ms"},
    {"conv*:p99<=2.96ms", NULL},
    {"conv*:p99<2.96ms", "the p99 time of layer conv:1 is 2.96 ms"},
    {"conv:1:max<=3000000", NULL},
    {"conv*:max<2.9ms", "over-budget: network 1: the max time of layer conv:1 is 3.00 ms"},
    {"*:min<1s", NULL},
    {"conv:max<1s", "unmatched-budget"},
    {"idle:max<1s", "unmatched-budget"},
    {"\\@inference:max<1s", "unmatched-budget"},
};

START_TEST(a_budget_limits_one_statistic)
{
    struct expectations expectations = {0};
    struct error error;
    ASSERT_OK(expect_budget(&expectations, budgets[_i].budget, &error));
    assert_reports(&expectations, budgets[_i].reported);
}
END_TEST

static const struct {
    const char *budget, *cause;
} mistakes[] = {
    {"", "GLOB:STAT<TIME"},
    {"conv", "GLOB:STAT<TIME"},
    {":max<1ms", "GLOB:STAT<TIME"},
    {"conv:max>1ms", "GLOB:STAT<TIME"},
    {"conv\\:max<1ms", "GLOB:STAT<TIME"},
    {"conv:mode<1ms", "choose from min, median"},
    {"conv:max<", "cannot read the time"},
    {"conv:max<1h", "cannot read the time"},
    {"conv:max<99999999999999999999s", "cannot read the time"},
};

START_TEST(a_mistake_is_refused_with_its_cause)
{
    struct expectations expectations = {0};
    struct error error;
    ck_assert_int_eq(expect_budget(&expectations, mistakes[_i].budget, &error), E_REFUSED);
    ck_assert_ptr_nonnull(strstr(error.message, mistakes[_i].cause));
    assert_reports(&expectations, NULL);
}
END_TEST

START_TEST(each_file_must_match_a_budget_anew)
{
    struct expectations expectations = {0};
    struct error error;
    bytes said = {0};
    const tld_problem_sink sink = {note_problem, &said};
    tld_profile *profile = build();
    ASSERT_OK(expect_budget(&expectations, "conv*:max<1s", &error));
    ASSERT_OK(expectations_apply(&expectations, profile, &sink));
    ASSERT_OK(expectations_conclude(&expectations, &sink));
    ck_assert_uint_eq(said.size, 0);
    ASSERT_OK(expectations_conclude(&expectations, &sink));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), "unmatched-budget"));
    bytes_free(&said);
    tld_profile_free(profile);
    expectations_free(&expectations);
}
END_TEST

/* Kernels of 0, 1, ... 100 us, each queued in 1 ms. */
START_TEST(a_gpu_layers_p99_is_that_of_its_kernels)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.duration = 1000000, .guid = TLD_NO_GUID, .thread = TLD_NONE};
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "conv", "GpuAcc", &span.layer));
    for (uint64_t i = 0; i <= 100; i++) {
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        ASSERT_OK(tld_profile_add_span(profile, &span));
        ASSERT_OK(tld_profile_add_kernel_run(profile, "gemm", i * 1000));
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    struct expectations expectations = {0};
    struct error error;
    bytes said = {0};
    ASSERT_OK(expect_budget(&expectations, "conv:p99<99us", &error));
    ASSERT_OK(expectations_apply(&expectations, profile, &(tld_problem_sink){note_problem, &said}));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), "p99 kernel time of layer conv is 99.0 us"));
    bytes_free(&said);
    tld_profile_free(profile);
    expectations_free(&expectations);
}
END_TEST

static const struct {
    const char *backend;
    bool finished;
    uint64_t skip;
    const char *budget, *cause;
} unknowns[] = {
    {"CpuAcc", false, 0, "@inference:max<1s", "no inference finished"},
    {"CpuAcc", true, 1, "@inference:max<1s", "--skip left out all"},
    {"CpuAcc", true, 1, "conv:max<1s", "--skip left out all"},
    {"GpuAcc", true, 0, "conv:max<1s", "only the host's time to queue"},
};

START_TEST(a_budget_on_an_unknown_time_fails)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.duration = 1000, .guid = TLD_NO_GUID, .thread = TLD_NONE};
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    ASSERT_OK(tld_profile_add_layer(profile, 0, "conv", unknowns[_i].backend, &span.layer));
    ASSERT_OK(tld_profile_add_inference(profile, &span, unknowns[_i].finished, &span.inference));
    ASSERT_OK(tld_profile_add_span(profile, &span));
    ASSERT_OK(tld_profile_finish(profile, unknowns[_i].skip));

    struct expectations expectations = {0};
    struct error error;
    bytes said = {0};
    ASSERT_OK(expect_budget(&expectations, unknowns[_i].budget, &error));
    ASSERT_OK(expectations_apply(&expectations, profile, &(tld_problem_sink){note_problem, &said}));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), "unmatched-budget: network 1: the time of"));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), unknowns[_i].cause));
    bytes_free(&said);
    tld_profile_free(profile);
    expectations_free(&expectations);
}
END_TEST

START_TEST(inferences_are_counted)
{
    assert_reports(&(struct expectations){.least_inferences = 3}, NULL);
    assert_reports(&(struct expectations){.least_inferences = 4},
                   "too-few-inferences: network 1 finished 3");
}
END_TEST

START_TEST(a_file_that_is_no_outline_is_named)
{
    struct expectations expectations = {0};
    struct error error;
    ck_assert_int_eq(expect_outline(&expectations, CAPTURES "/README.md", &error), E_REFUSED);
    ck_assert_ptr_nonnull(strstr(error.message, "README.md:3: this is not an outline"));
    expectations_free(&expectations);
}
END_TEST

#define PREFIX "StatefulPartitionedCall/model/backbone/stage_4/block_12/expanded_conv/"

/* TFLite's names often differ only at the end. */
START_TEST(a_long_name_keeps_its_end)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE, .duration = 2000000};
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    ASSERT_OK(tld_profile_add_layer(profile, span.network, PREFIX PREFIX PREFIX "project", "CpuAcc",
                                    &span.layer));
    ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
    ASSERT_OK(tld_profile_add_span(profile, &span));
    ASSERT_OK(tld_profile_finish(profile, 0));

    struct expectations expectations = {0};
    struct error error;
    bytes said = {0};
    ASSERT_OK(expect_budget(&expectations, "*:max<1ms", &error));
    ASSERT_OK(expectations_apply(&expectations, profile, &(tld_problem_sink){note_problem, &said}));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), "of layer StatefulPartitionedCall/model/"));
    ck_assert_ptr_nonnull(strstr(bytes_text(&said), "/expanded_conv/project is 2.00 ms"));
    bytes_free(&said);
    expectations_free(&expectations);
    tld_profile_free(profile);
}
END_TEST

SUITE(budget)
{
    ADD_CASES(tests, a_budget_limits_one_statistic, budgets);
    ADD_CASES(tests, a_mistake_is_refused_with_its_cause, mistakes);
    tcase_add_test(tests, a_gpu_layers_p99_is_that_of_its_kernels);
    tcase_add_test(tests, each_file_must_match_a_budget_anew);
    ADD_CASES(tests, a_budget_on_an_unknown_time_fails, unknowns);
    tcase_add_test(tests, a_long_name_keeps_its_end);
    tcase_add_test(tests, inferences_are_counted);
    tcase_add_test(tests, a_file_that_is_no_outline_is_named);
}
