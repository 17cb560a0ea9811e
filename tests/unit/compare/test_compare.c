/* Runs, and the verdicts that the method in docs/ci.md gives for them. */
#include "compare/verdict.h"
#include "fixture.h"
#include "suites.h"

#include <math.h>

enum {
    MOST_LAYERS = 5,
    MOST_RUNS = 4,
    WARM_UP_FACTOR = 10,
    MICROSECOND = 1000
};

/* A network whose layers a, b, c... take these microseconds, and ten times that at first. */
struct plan {
    unsigned times[MOST_LAYERS];
    unsigned gap; /* in nanoseconds, after each layer */
    struct {
        unsigned period, share,
            factor; /* it is that much slower in `share` of `period` inferences */
    } stalls[MOST_LAYERS];
};

static uint64_t time_of(const struct plan *plan, size_t layer, unsigned inference)
{
    const unsigned period = plan->stalls[layer].period;
    const bool stalls = period && (inference + layer) % period < plan->stalls[layer].share;
    const uint64_t factor = inference == 0 ? WARM_UP_FACTOR
                            : stalls       ? plan->stalls[layer].factor
                                           : 1;
    return plan->times[layer] * factor * MICROSECOND;
}

static tld_profile *build(const struct plan *plan, unsigned inferences)
{
    tld_profile *profile = tld_profile_new();
    tld_span span = {.guid = TLD_NO_GUID, .thread = TLD_NONE};
    tld_id count = 0;
    ASSERT_OK(tld_profile_add_network(profile, &span.network));
    for (; count < MOST_LAYERS && plan->times[count]; count++)
        ASSERT_OK(tld_profile_add_layer(profile, span.network, (char[]){(char)('a' + count), 0},
                                        "CpuRef", &span.layer));
    for (unsigned i = 0; i < inferences; i++) {
        span.duration = 0;
        for (tld_id layer = 0; layer < count; layer++)
            span.duration += time_of(plan, layer, i) + plan->gap;
        ASSERT_OK(tld_profile_add_inference(profile, &span, true, &span.inference));
        for (span.layer = 0; span.layer < count; span.layer++) {
            span.duration = time_of(plan, span.layer, i);
            ASSERT_OK(tld_profile_add_span(profile, &span));
            span.start += span.duration + plan->gap;
        }
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

struct trial {
    struct run_times runs[SIDES][MOST_RUNS];
    struct diff diff;
};

/* Each list of plans ends with an empty one, or at `most`. */
static void start(struct trial *trial, const struct plan *base, const struct plan *newer,
                  size_t most, unsigned inferences)
{
    const struct plan *plans[SIDES] = {base, newer};
    *trial = (struct trial){0};
    for (int side = 0; side < SIDES; side++) {
        size_t count = 0;
        for (; count < most && plans[side][count].times[0]; count++)
            ASSERT_OK(run_times_measure(&trial->runs[side][count],
                                        build(&plans[side][count], inferences), 1));
        trial->diff.sides[side] = (struct side){trial->runs[side], count};
    }
}

static void finish(struct trial *trial)
{
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < trial->diff.sides[side].count; i++)
            run_times_free(&trial->runs[side][i]);
}

/* The network's verdict, then each layer's with its reason; "?" stands for inconclusive. */
static void assert_verdicts(struct trial *trial, double drift, const char *expected)
{
    bytes verdicts = {0};
    ASSERT_OK(diff_conclude(&trial->diff, 0.15));
    const struct comparison *comparison = &trial->diff.comparison;
    ck_assert_uint_eq(comparison->networks.count, 1);
    const struct judgement *network = &comparison->networks.at[0];
    bytes_printf(&verdicts, "%s:", verdict_name(network->verdict));
    for (size_t i = 0; i < comparison->layers.count; i++) {
        const struct judgement *layer = &comparison->layers.at[i];
        bytes_printf(&verdicts, " %s",
                     layer->verdict == VERDICT_INCONCLUSIVE ? "?" : verdict_name(layer->verdict));
        if (layer->reason != REASON_NONE && layer->reason != REASON_FLOOR)
            bytes_printf(&verdicts, "(%s)", reason_name(layer->reason));
    }
    ck_assert_str_eq(bytes_text(&verdicts), expected);
    ck_assert(isnan(drift) ? isnan(network->drift) : fabs(network->drift - drift) < 1e-9);
    bytes_free(&verdicts);
    diff_free(&trial->diff);
    finish(trial);
}

static const struct {
    unsigned inferences;
    struct plan base, newer;
    double drift;
    const char *verdicts;
} cases[] = {
    {20, {{100, 100, 100}}, {{100, 100, 100}}, 1, "same: same same same"},
    {20, {{100, 100, 100}}, {{100, 200, 100}}, 1, "slower: same slower same"},
    {20, {{100, 200, 100}}, {{100, 100, 100}}, 1, "faster: same faster same"},
    /* Either side of the threshold. */
    {20, {{100, 100, 100}}, {{114, 100, 100}}, 1, "same: same same same"},
    {20, {{100, 100, 100}}, {{116, 100, 100}}, 1, "same: slower same same"},
    /* With no gaps to go by, what all layers share is drift, up to a point. */
    {20, {{100, 100, 100}}, {{200, 200, 200}}, 2, "slower: same same same"},
    {20, {{100, 100, 100}}, {{200, 200, 300}}, 2, "slower: same same slower"},
    {20, {{100, 100, 100}}, {{900, 900, 900}}, 1, "slower: slower slower slower"},
    /* The gaps tell a slow machine from slow layers. */
    {20, {{100, 100, 100}, 700}, {{200, 200, 200}, 1100}, 2, "slower: same same same"},
    {20, {{100, 100, 100}, 700}, {{150, 150, 100}, 700}, 1, "slower: slower slower same"},
    {20, {{150, 150, 100}, 700}, {{100, 100, 100}, 700}, 1, "faster: faster faster same"},
    /* A slow machine does not slow all operators alike. */
    {20, {{100, 100, 100}, 700}, {{170, 170, 220}, 1100}, 1.7, "slower: same same ?(noise)"},
    /* Other gaps with the same layers are another release's, and no reason for doubt. */
    {20, {{100, 100, 100}, 700}, {{100, 100, 130}, 2100}, 1, "same: same same slower"},
    /* A layer that only failed to speed up with the rest is not slower. */
    {20, {{100, 100, 100}}, {{50, 50, 100}}, 0.5, "faster: same same same"},
    {20, {{100, 100, 100}}, {{50, 50, 102}}, 0.5, "faster: same same same"},
    {20, {{100, 100, 100}}, {{200, 200, 98}}, 2, "slower: same same same"},
    /* A median past the threshold is never the same, though it is not sure or is small. */
    {21,
     {{100, 100, 100, 2}},
     {{100, 100, 100, 2}, 0, {[3] = {5, 4, 2}}},
     1,
     "same: same same same ?(small)"},
    /* Under 1% of the work, twice the time is let off but listed, and four times is not. */
    {20, {{300, 300, 300, 2}}, {{300, 300, 300, 4}}, 1, "same: same same same ?(small)"},
    {20, {{300, 300, 300, 2}}, {{300, 300, 300, 8}}, 1, "same: same same same slower"},
    {20, {{100, 100, 100}}, {{100, 100, 100, 10}}, 1, "same: same same same added"},
    {20, {{100, 100, 100, 10}}, {{100, 100, 100}}, 1, "same: removed same same same"},
    /* Slow in every fourth inference, or in all but those. */
    {21, {{10, 100, 100}}, {{10, 100, 100}, 0, {{4, 1, 10}}}, 1, "same: slower(tail) same same"},
    {21, {{10, 100, 100}}, {{10, 100, 100}, 0, {{5, 4, 2}}}, 1, "same: slower(median) same same"},
    /* Where the others stall as often, it may be the scheduler. */
    {41,
     {{10, 10, 10, 400, 400}},
     {{10, 10, 10, 400, 400}, 0, {{8, 1, 20}, {13, 1, 20}, {14, 1, 20}}},
     1,
     "same: ?(noise) same same same same"},
    /* Two layers have a drift only if the gaps give it, and three inferences are too few. */
    {20, {{100, 100}}, {{100, 300}}, NAN, "slower: ?(few) ?(few)"},
    {20, {{100, 100}, 700}, {{100, 300}, 700}, 1, "slower: same slower"},
    {3, {{100, 100, 100}}, {{100, 300, 100}}, 1, "inconclusive: ?(few) ?(few) ?(few)"},
};

START_TEST(one_run_on_each_side)
{
    struct trial trial;
    start(&trial, &cases[_i].base, &cases[_i].newer, 1, cases[_i].inferences);
    assert_verdicts(&trial, cases[_i].drift, cases[_i].verdicts);
}
END_TEST

/* The time of the first layer in each of three runs a side. The other three take 1000. */
static const struct {
    unsigned times[SIDES][3];
    const char *verdicts;
} repeats[] = {
    {{{1000, 1000, 1000}, {1900, 2000, 2100}}, "slower: slower same same same"},
    {{{1000, 1000, 1000}, {1000, 2000, 2100}}, "inconclusive: same same same same"},
    {{{1000, 1000, 1000}, {1000, 1000, 9000}}, "same: same same same same"},
    /* A layer that can be as slow in a quiet run of the base proves nothing. */
    {{{1000, 1000, 2500}, {1500, 1500, 1500}}, "same: ?(noise) same same same"},
    {{{1000, 1500, 1500}, {1500, 1500, 1500}}, "same: ?(noise) same same same"},
    /* A small layer counts if it is far slower in every run. */
    {{{10, 10, 10}, {20, 20, 20}}, "same: slower same same same"},
    {{{10, 10, 20}, {20, 20, 20}}, "same: ?(small) same same same"},
};

START_TEST(repeated_runs)
{
    struct plan plans[SIDES][3];
    struct trial trial;
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < COUNT(plans[0]); i++)
            plans[side][i] = (struct plan){{repeats[_i].times[side][i], 1000, 1000, 1000}};
    start(&trial, plans[SIDE_BASE], plans[SIDE_NEW], COUNT(plans[0]), 10);
    assert_verdicts(&trial, 1, repeats[_i].verdicts);
}
END_TEST

/* The first layer stalls in an eighth of the inferences of every run, and the others as given. */
static const struct {
    unsigned others_period;
    const char *verdicts;
} stalling[] = {
    {0, "same: slower(tail) same same same"},
    {41, "same: slower(tail) same same same"},
    {13, "same: ?(noise) same same same"},
};

START_TEST(a_tail_is_not_sure_where_the_other_layers_stall_too)
{
    const unsigned period = stalling[_i].others_period;
    struct plan plans[SIDES][MOST_RUNS];
    struct trial trial;
    for (size_t i = 0; i < MOST_RUNS; i++) {
        plans[SIDE_BASE][i] = (struct plan){{100, 100, 100, 100}};
        plans[SIDE_NEW][i] =
            (struct plan){{100, 100, 100, 100},
                          0,
                          {{8, 1, 20}, {period, 1, 20}, {period, 1, 20}, {period, 1, 20}}};
    }
    start(&trial, plans[SIDE_BASE], plans[SIDE_NEW], MOST_RUNS, 41);
    assert_verdicts(&trial, 1, stalling[_i].verdicts);
}
END_TEST

static const struct {
    unsigned inferences, skip;
    size_t samples;
    double median; /* of the first layer, in microseconds */
} skips[] = {{2, 0, 2, 550}, {2, 1, 1, 100}, {9, 4, 5, 100}, {1, 1, 1, 1000}};

START_TEST(warm_up_is_skipped_unless_it_is_the_only_inference)
{
    struct run_times run;
    ASSERT_OK(run_times_measure(&run, build(&(struct plan){{100, 300}}, skips[_i].inferences),
                                skips[_i].skip));
    ck_assert_uint_eq(run.layers[0].samples, skips[_i].samples);
    ck_assert_double_eq(run.layers[0].median, skips[_i].median * MICROSECOND);
    ck_assert_double_eq(times_median(&run.networks[0].latencies),
                        4 * skips[_i].median * MICROSECOND);
    run_times_free(&run);
}
END_TEST

START_TEST(a_run_of_another_structure_is_noted)
{
    static const struct plan plans[] = {{{10, 20}}, {{30, 40}}, {{80}}};
    struct trial trial;
    start(&trial, plans, plans, COUNT(plans), 3);
    ASSERT_OK(diff_conclude(&trial.diff, 0.15));
    const struct side_figures *figures = &trial.diff.comparison.figures[SIDE_BASE];
    ck_assert_uint_eq(figures->first_uneven, 2);
    ck_assert_double_eq(figures->layers[0].median, 30 * MICROSECOND);
    ck_assert_double_eq(figures->layers[1].median, 30 * MICROSECOND);
    diff_free(&trial.diff);
    finish(&trial);
}
END_TEST

#define GATE(name) (1U << GATE_##name)

/* The base is three layers of 100 each, with gaps of 700. */
static const struct {
    unsigned inferences;
    struct plan newer;
    bool damaged;
    unsigned asked, failed;
} gates[] = {
    {20, {{100, 100, 100}}, false, GATE(DAMAGE) - 1, 0},
    {20, {{100, 50, 100}}, false, GATE(DAMAGE) - 1, 0},
    {20, {{100, 200, 100}}, false, GATE(DAMAGE) - 1, GATE(LAYER) | GATE(OVERALL)},
    {20, {{200, 200, 200}}, false, GATE(DAMAGE) - 1, GATE(OVERALL)},
    {20, {{200, 200, 200}}, false, GATE(STRUCTURE) | GATE(LAYER), 0},
    {20, {{100, 100, 100, 1}}, false, GATE(DAMAGE) - 1, GATE(STRUCTURE)},
    {3, {{100, 200, 100}}, false, GATE(DAMAGE) - 1, GATE(INCONCLUSIVE)},
    {20, {{170, 170, 220}, 1100}, false, GATE(LAYER) | GATE(INCONCLUSIVE), GATE(INCONCLUSIVE)},
    {20, {{170, 170, 220}, 1100}, false, GATE(LAYER), 0},
    {20, {{100, 100, 100}}, true, GATE(LAYER), GATE(DAMAGE)},
};

START_TEST(only_the_gates_asked_for_and_damage_can_fail)
{
    struct trial trial;
    start(&trial, &(struct plan){{100, 100, 100}, 700}, &gates[_i].newer, 1, gates[_i].inferences);
    trial.diff.gates = gates[_i].asked;
    trial.diff.is_strict = gates[_i].asked != GATE(DAMAGE) - 1;
    trial.diff.damaged = gates[_i].damaged;
    ASSERT_OK(diff_conclude(&trial.diff, 0.15));
    ck_assert_uint_eq(failed_gates(&trial.diff), gates[_i].failed);
    diff_free(&trial.diff);
    finish(&trial);
}
END_TEST

#define EVERY_GATE (GATE(DAMAGE) - 1)

/* The time of the first layer in each run. The other three take 1000. */
static const struct {
    unsigned times[SIDES][MOST_RUNS];
    unsigned asked;
    bool is_settled;
} settlings[] = {
    /* The same, slower, faster, and moved but too small to matter. */
    {{{1000, 1000, 1000, 1000}, {1000, 1000, 1000, 9000}}, EVERY_GATE, true},
    {{{1000, 1000, 1000, 1000}, {3000, 3000, 3000, 3000}}, EVERY_GATE, true},
    {{{3000, 3000, 3000, 3000}, {1000, 1000, 1000, 1000}}, EVERY_GATE, true},
    {{{10, 10, 10, 20}, {20, 20, 20, 20}}, EVERY_GATE, true},
    /* A suspect layer matters only to the gates that it could fail. */
    {{{1000, 1000, 1000, 1700}, {1500, 1500, 1500, 1500}}, EVERY_GATE, false},
    {{{1000, 1000, 1000, 1700}, {1500, 1500, 1500, 1500}}, GATE(LAYER), false},
    {{{1000, 1000, 1000, 1700}, {1500, 1500, 1500, 1500}}, GATE(INCONCLUSIVE), false},
    {{{1000, 1000, 1000, 1700}, {1500, 1500, 1500, 1500}}, GATE(OVERALL), true},
    {{{1000, 1000, 1000, 1700}, {1500, 1500, 1500, 1500}}, GATE(STRUCTURE), true},
    /* So does a suspect latency. */
    {{{1000, 1000, 1000, 1000}, {1000, 3000, 3000, 3000}}, EVERY_GATE, false},
    {{{1000, 1000, 1000, 1000}, {1000, 3000, 3000, 3000}}, GATE(LAYER), true},

    /* A doubt whether it is faster is none that could fail. */
    {{{1500, 1500, 1500, 1500}, {1000, 1000, 1000, 1700}}, EVERY_GATE, true},
};

static void assert_settled(struct trial *trial, unsigned asked, bool expected)
{
    trial->diff.gates = asked;
    trial->diff.is_strict = asked != EVERY_GATE;
    ASSERT_OK(diff_conclude(&trial->diff, 0.15));
    ck_assert_int_eq(diff_is_settled(&trial->diff), expected);
    diff_free(&trial->diff);
    finish(trial);
}

START_TEST(only_a_doubt_that_could_fail_is_unsettled)
{
    struct plan plans[SIDES][MOST_RUNS];
    struct trial trial;
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < MOST_RUNS; i++)
            plans[side][i] = (struct plan){{settlings[_i].times[side][i], 1000, 1000, 1000}};
    start(&trial, plans[SIDE_BASE], plans[SIDE_NEW], MOST_RUNS, 10);
    assert_settled(&trial, settlings[_i].asked, settlings[_i].is_settled);
}
END_TEST

START_TEST(a_sure_failure_settles_it_whatever_is_in_doubt)
{
    static const struct plan base = {{100, 100, 100}, 700};
    static const struct plan longer = {{170, 170, 220, 1}, 1100};
    struct trial trial;
    start(&trial, &base, &longer, 1, 20);
    assert_settled(&trial, GATE(LAYER), false);
    start(&trial, &base, &longer, 1, 20);
    assert_settled(&trial, GATE(LAYER) | GATE(STRUCTURE), true);
}
END_TEST

START_TEST(with_nothing_judged_it_is_unsettled)
{
    static const struct plan plan = {{100, 100, 100}};
    struct trial trial;
    start(&trial, &plan, &plan, 1, 3);
    assert_settled(&trial, GATE(LAYER), false);
}
END_TEST

SUITE(compare)
{
    ADD_CASES(tests, one_run_on_each_side, cases);
    ADD_CASES(tests, repeated_runs, repeats);
    ADD_CASES(tests, a_tail_is_not_sure_where_the_other_layers_stall_too, stalling);
    ADD_CASES(tests, warm_up_is_skipped_unless_it_is_the_only_inference, skips);
    tcase_add_test(tests, a_run_of_another_structure_is_noted);
    ADD_CASES(tests, only_the_gates_asked_for_and_damage_can_fail, gates);
    ADD_CASES(tests, only_a_doubt_that_could_fail_is_unsettled, settlings);
    tcase_add_test(tests, a_sure_failure_settles_it_whatever_is_in_doubt);
    tcase_add_test(tests, with_nothing_judged_it_is_unsettled);
}
