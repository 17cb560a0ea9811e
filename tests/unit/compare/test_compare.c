/* Runs, and the verdicts that the method in docs/ci.md gives for them. */
#include "compare/verdict.h"
#include "fixture.h"
#include "suites.h"

#include <math.h>

enum {
    MOST_LAYERS = 5,
    WARM_UP_FACTOR = 10
};

/* A network whose layers a, b, c... take these times, and ten times as long the first time. */
static tld_profile *build(const unsigned times[MOST_LAYERS], unsigned inferences)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE};
    tld_id layers[MOST_LAYERS];
    uint64_t total = 0;
    size_t count = 0;
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    for (; count < MOST_LAYERS && times[count]; total += times[count++])
        ASSERT_OK(tld_profile_add_layer(profile, span.network, (char[]){(char)('a' + count), 0},
                                        "CpuRef", &layers[count]));
    for (unsigned i = 0; i < inferences; i++) {
        const uint64_t factor = i == 0 ? WARM_UP_FACTOR : 1;
        span.duration = total * factor;
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        for (size_t layer = 0; layer < count; layer++, span.start += span.duration) {
            span.layer = layers[layer];
            span.duration = times[layer] * factor;
            ASSERT_OK(tld_profile_add_span(profile, &span));
        }
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

/* The network's verdict, then each layer's. Frees the sides. */
static void assert_verdicts(struct runs sides[SIDES], double drift, const char *expected)
{
    struct comparison comparison;
    bytes verdicts = {0};
    ASSERT_OK(runs_settle(&sides[SIDE_BASE]));
    ASSERT_OK(runs_settle(&sides[SIDE_NEW]));
    ASSERT_OK(compare_runs(&comparison, sides, 0.15));
    ck_assert_uint_eq(comparison.networks.count, 1);
    const struct judgement *network = &comparison.networks.at[0];
    bytes_printf(&verdicts, "%s:", verdict_name(network->verdict));
    for (size_t i = 0; i < comparison.layers.count; i++)
        bytes_printf(&verdicts, " %s", verdict_name(comparison.layers.at[i].verdict));
    ck_assert_str_eq(bytes_text(&verdicts), expected);
    ck_assert(isnan(drift) ? isnan(network->drift) : fabs(network->drift - drift) < 1e-9);
    bytes_free(&verdicts);
    comparison_free(&comparison);
    runs_free(&sides[SIDE_BASE]);
    runs_free(&sides[SIDE_NEW]);
}

static const struct {
    unsigned inferences;
    unsigned base[MOST_LAYERS], newer[MOST_LAYERS];
    double drift;
    const char *verdicts;
} cases[] = {
    {20, {100, 100, 100}, {100, 100, 100}, 1, "same: same same same"},
    {20, {100, 100, 100}, {100, 200, 100}, 1, "slower: same slower same"},
    {20, {100, 200, 100}, {100, 100, 100}, 1, "faster: same faster same"},
    /* Either side of the threshold. */
    {20, {100, 100, 100}, {114, 100, 100}, 1, "same: same same same"},
    {20, {100, 100, 100}, {116, 100, 100}, 1, "same: slower same same"},
    /* What all layers share is drift, and a layer must go beyond it. */
    {20, {100, 100, 100}, {200, 200, 200}, 2, "slower: same same same"},
    {20, {100, 100, 100}, {200, 200, 300}, 2, "slower: same same slower"},
    /* A layer that only failed to speed up with the rest is not slower. */
    {20, {100, 100, 100}, {50, 50, 100}, 0.5, "faster: same same same"},
    /* Twice the time, but under 1% of an inference. */
    {20, {100, 100, 100, 2}, {100, 100, 100, 4}, 1, "same: same same same same"},
    {20, {100, 100, 100}, {100, 100, 100, 10}, 1, "same: same same same added"},
    {20, {100, 100, 100, 10}, {100, 100, 100}, 1, "same: removed same same same"},
    /* Too few layers to measure drift, and too few inferences for a test. */
    {20, {100, 100}, {100, 300}, NAN, "slower: inconclusive inconclusive"},
    {3,
     {100, 100, 100},
     {100, 300, 100},
     1,
     "inconclusive: inconclusive inconclusive inconclusive"},
};

START_TEST(one_run_on_each_side)
{
    struct runs sides[SIDES] = {{0}};
    ASSERT_OK(runs_add(&sides[SIDE_BASE], build(cases[_i].base, cases[_i].inferences), 1));
    ASSERT_OK(runs_add(&sides[SIDE_NEW], build(cases[_i].newer, cases[_i].inferences), 1));
    assert_verdicts(sides, cases[_i].drift, cases[_i].verdicts);
}
END_TEST

/* The time of one layer in each of three new runs; it was 100 in every base run. */
static const struct {
    unsigned times[3];
    const char *verdicts;
} repeats[] = {
    {{190, 200, 210}, "slower: same slower same"},
    {{100, 200, 210}, "inconclusive: same same same"},
    {{100, 100, 900}, "same: same same same"},
};

START_TEST(every_repeated_run_must_be_slower)
{
    struct runs sides[SIDES] = {{0}};
    for (size_t i = 0; i < COUNT(repeats[_i].times); i++) {
        const unsigned base[MOST_LAYERS] = {100, 100, 100};
        const unsigned newer[MOST_LAYERS] = {100, repeats[_i].times[i], 100};
        ASSERT_OK(runs_add(&sides[SIDE_BASE], build(base, 5), 1));
        ASSERT_OK(runs_add(&sides[SIDE_NEW], build(newer, 5), 1));
    }
    assert_verdicts(sides, 1, repeats[_i].verdicts);
}
END_TEST

static const struct {
    unsigned inferences, skip;
    size_t samples;
    double median; /* of the first layer */
} skips[] = {{2, 0, 2, 550}, {2, 1, 1, 100}, {9, 4, 5, 100}, {1, 1, 1, 1000}};

START_TEST(warm_up_is_skipped_unless_it_is_the_only_inference)
{
    struct runs runs = {0};
    const unsigned times[MOST_LAYERS] = {100, 300};
    ASSERT_OK(runs_add(&runs, build(times, skips[_i].inferences), skips[_i].skip));
    ck_assert_uint_eq(runs.within.layers[0].times.count, skips[_i].samples);
    ck_assert_double_eq(runs.within.layers[0].median, skips[_i].median);
    ck_assert_double_eq(runs.within.layers[0].weight, 0.25);
    ck_assert_double_eq(runs.within.networks[0].median, 4 * skips[_i].median);
    runs_free(&runs);
}
END_TEST

START_TEST(a_run_of_another_structure_is_noted)
{
    struct runs runs = {0};
    ASSERT_OK(runs_add(&runs, build((unsigned[MOST_LAYERS]){10, 20}, 3), 1));
    ASSERT_OK(runs_add(&runs, build((unsigned[MOST_LAYERS]){30, 40}, 3), 1));
    ck_assert(!runs.uneven);
    ASSERT_OK(runs_add(&runs, build((unsigned[MOST_LAYERS]){80}, 3), 1));
    ck_assert(runs.uneven);
    ASSERT_OK(runs_settle(&runs));
    ck_assert_double_eq(runs.between.layers[0].median, 30);
    ck_assert_double_eq(runs.between.layers[1].median, 30);
    runs_free(&runs);
}
END_TEST

#define GATE(name) (1U << GATE_##name)

/* The base is three layers of 100 each. */
static const struct {
    unsigned inferences;
    unsigned newer[MOST_LAYERS];
    bool damaged;
    unsigned asked, failed;
} gates[] = {
    {20, {100, 100, 100}, false, GATE(DAMAGE) - 1, 0},
    {20, {100, 50, 100}, false, GATE(DAMAGE) - 1, 0},
    {20, {100, 200, 100}, false, GATE(DAMAGE) - 1, GATE(LAYER) | GATE(OVERALL)},
    {20, {200, 200, 200}, false, GATE(DAMAGE) - 1, GATE(OVERALL)},
    {20, {200, 200, 200}, false, GATE(STRUCTURE) | GATE(LAYER), 0},
    {20, {100, 100, 100, 1}, false, GATE(DAMAGE) - 1, GATE(STRUCTURE)},
    {3, {100, 200, 100}, false, GATE(DAMAGE) - 1, GATE(INCONCLUSIVE)},
    {20, {100, 100, 100}, true, GATE(LAYER), GATE(DAMAGE)},
};

START_TEST(only_the_gates_asked_for_and_damage_can_fail)
{
    static const unsigned base[MOST_LAYERS] = {100, 100, 100};
    struct diff diff = {.gates = gates[_i].asked, .damaged = gates[_i].damaged};
    ASSERT_OK(runs_add(&diff.sides[SIDE_BASE], build(base, gates[_i].inferences), 1));
    ASSERT_OK(runs_add(&diff.sides[SIDE_NEW], build(gates[_i].newer, gates[_i].inferences), 1));
    ASSERT_OK(diff_conclude(&diff, 0.15));
    ck_assert_uint_eq(failed_gates(&diff), gates[_i].failed);
    diff_free(&diff);
}
END_TEST

SUITE(compare)
{
    ADD_CASES(tests, one_run_on_each_side, cases);
    ADD_CASES(tests, every_repeated_run_must_be_slower, repeats);
    ADD_CASES(tests, warm_up_is_skipped_unless_it_is_the_only_inference, skips);
    tcase_add_test(tests, a_run_of_another_structure_is_noted);
    ADD_CASES(tests, only_the_gates_asked_for_and_damage_can_fail, gates);
}
