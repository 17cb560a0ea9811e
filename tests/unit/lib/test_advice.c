/* What a finished profile points out about a sound run. */
#include "fixture.h"
#include "suites.h"

#include <string.h>

enum {
    MOST_LAYERS = 8,
    INFERENCES = 4
};

struct step {
    const char *name, *backend;
    uint64_t microseconds;
};

/* A chain of layers that ends at one with no name, run with `idle` microseconds after the last. */
static tld_profile *run_chain(const struct step *steps, uint64_t idle)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE};
    tld_id count = 0;
    uint64_t latency = idle * 1000;
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    for (tld_id id; steps[count].name; count++) {
        const struct step *step = &steps[count];
        ASSERT_OK(tld_profile_add_layer(profile, span.network, step->name, step->backend, &id));
        ASSERT_OK(count ? tld_profile_connect(profile, id - 1, id) : TLD_OK);
        latency += step->microseconds * 1000;
    }
    for (int i = 0; i < INFERENCES; i++, span.start += idle * 1000) {
        span.duration = latency;
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        for (span.layer = 0; span.layer < count; span.layer++, span.start += span.duration) {
            span.duration = steps[span.layer].microseconds * 1000;
            ASSERT_OK(tld_profile_add_span(profile, &span));
        }
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

static const struct {
    struct step steps[MOST_LAYERS];
    uint64_t idle;
    const char *rule;
    const char *says; /* NULL if the rule must not be named */
} chains[] = {
    {{{"in", "CpuAcc", 10}, {"ceil", "CpuRef", 80}, {"out", "CpuAcc", 10}},
     0,
     "cpuref-fallback",
     "1 layer fell back from CpuAcc to CpuRef, the slow reference backend, for 80% of the time"},
    /* The first copy waits for the GPU. */
    {{{"conv", "GpuAcc", 300},
      {"[ conv (0) -> ceil (0) ]", "CpuRef", 600},
      {"ceil", "CpuRef", 30},
      {"[ ceil (0) -> out (0) ]", "GpuAcc", 20},
      {"out", "GpuAcc", 50}},
     0,
     "cpuref-fallback",
     "for 3% of the time; the heaviest is ceil. The fall-back also costs 2 inserted copies or "
     "conversions, of 620 us an inference, which includes waiting for the GPU"},
    /* The first conversion is far from the layer that fell back, and so no cost of it. */
    {{{"in", "CpuAcc", 10},
      {"convert_fp32_to_fp16-0-in", "CpuAcc", 500},
      {"conv", "CpuAcc", 100},
      {"convert_fp16_to_fp32-0-ceil", "CpuRef", 40},
      {"ceil", "CpuRef", 30},
      {"out", "CpuRef", 10}},
     0,
     "cpuref-fallback",
     "1 inserted copy or conversion, of 40.0 us"},
    {{{"a", "CpuAcc", 10}, {"[ a (0) -> b (0) ]", "CpuRef", 80}, {"b", "GpuAcc", 10}},
     0,
     "cpuref-fallback",
     NULL},
    {{{"a", "CpuRef", 10}, {"b", "CpuRef", 10}}, 0, "cpuref-fallback", NULL},
    {{{"a", "CpuRef", 10}, {"b", "CpuRef", 10}}, 0, "all-cpuref", "CpuAcc or GpuAcc"},
    {{{"a", "CpuRef", 10}, {"b", "CpuAcc", 10}}, 0, "all-cpuref", NULL},
    {{{"a", "CpuAcc", 250}}, 750, "untimed-work", "75% of the inference time, 750 us an inference"},
    {{{"a", "CpuAcc", 750}}, 250, "untimed-work", NULL},
    /* Between workloads this small, the runtime's own steps take most of the time. */
    {{{"a", "CpuAcc", 1}, {"b", "CpuAcc", 1}}, 20, "untimed-work", NULL},
};

START_TEST(a_rule_is_named_only_where_it_holds)
{
    tld_profile *profile = run_chain(chains[_i].steps, chains[_i].idle);
    const char *said = NULL;
    const tld_problem *advice;
    for (size_t i = 0; (advice = tld_profile_advice(profile, i)); i++)
        if (strcmp(advice->rule, chains[_i].rule) == 0)
            said = advice->message;
    ck_assert_msg(chains[_i].says ? said && strstr(said, chains[_i].says) : !said, "said \"%s\"",
                  said ? said : "");
    tld_profile_free(profile);
}
END_TEST

SUITE(advice)
{
    ADD_CASES(tests, a_rule_is_named_only_where_it_holds, chains);
}
