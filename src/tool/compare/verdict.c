#include "compare/verdict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

const char *const gate_names[GATE_COUNT] = {"structure", "layer", "overall", "inconclusive",
                                            "damage"};

enum {
    MOST_NAMED = 3 /* of the layers that one finding is about */
};

/* Names the network only where there are several. A failure shows in `diff->text.failed`. */
TLD_PRINTF(5, 6)
static void add_finding(struct diff *diff, enum gate gate, uint32_t network, const tld_layer *layer,
                        const char *format, ...)
{
    char text[2 * TLD_MESSAGE_SIZE];
    const bool named = network > 0 && diff->comparison.networks.count > 1;
    const int length = named ? snprintf(text, sizeof text, "network %u: ", (unsigned)network) : 0;
    TLD_FORMAT_INTO(text + length, sizeof text - (size_t)length, format);
    const char *subject = gate == GATE_NONE ? NULL : layer ? layer->label : gate_names[gate];
    const struct diff_finding finding = {gate, false, subject, tld_arena_string(&diff->text, text)};
    diff->text.failed |= !TLD_APPEND(diff->findings, finding);
}

/* Whether --fail-on takes in that kind of timing: it names it, or names neither kind. */
static bool heeds(const struct diff *diff, enum gate timing)
{
    const unsigned timed = diff->gates & (1U << GATE_LAYER | 1U << GATE_OVERALL);
    return timed == 0 || timed >> timing & 1;
}

/* Says that something was not judged. That fails only where it may hide a slowdown. */
static void add_doubt(struct diff *diff, bool may_hide, uint32_t network, const char *text)
{
    add_finding(diff, may_hide ? GATE_INCONCLUSIVE : GATE_NONE, network, NULL, "%s", text);
    if (!diff->text.failed)
        diff->findings.at[diff->findings.count - 1].is_doubt = true;
}

static tld_status take_change(void *user, const struct change *change)
{
    struct diff *diff = user;
    struct change kept = *change;
    kept.message = tld_arena_string(&diff->text, change->message);
    add_finding(diff, GATE_STRUCTURE, change->network, change->layer, "%s", change->message);
    return TLD_APPEND(diff->changes, kept) ? TLD_OK : TLD_E_MEMORY;
}

const tld_layer *judged_layer(const struct diff *diff, const struct judgement *judgement)
{
    const int side = judgement->ids[SIDE_NEW] != TLD_NONE ? SIDE_NEW : SIDE_BASE;
    return tld_profile_layer(diff->comparison.match.profiles[side], judgement->ids[side]);
}

static tld_number_text time_text(double time)
{
    return isnan(time) ? (tld_number_text){"no time"} : tld_duration_text(whole_nanoseconds(time));
}

/* Its medians, such as "2.00 ms to 8.00 ms"; or its floors, if the medians hide their change. */
static struct name_list times_text(const struct judgement *judgement)
{
    const double floors = judgement->floors[SIDE_NEW] / judgement->floors[SIDE_BASE];
    const bool by_floors = judgement->reason != REASON_MEDIAN && fabs(floors - 1) > 0.1 &&
                           (judgement->ratio - 1) / (floors - 1) < 0.5;
    const double *times = by_floors ? judgement->floors : judgement->medians;
    struct name_list text = {0};
    list_name(&text, "%s to %s%s", time_text(times[SIDE_BASE]).text,
              time_text(times[SIDE_NEW]).text, by_floors ? " at its best" : "");
    return text;
}

/* A JSON profile with no inference names no layer, so nothing shows that they are the same. */
static void find_empty_networks(struct diff *diff)
{
    const struct match *match = &diff->comparison.match;
    for (size_t i = 0; i < diff->comparison.networks.count; i++) {
        const struct judgement *pair = &diff->comparison.networks.at[i];
        const tld_network *base =
            tld_profile_network(match->profiles[SIDE_BASE], pair->ids[SIDE_BASE]);
        const tld_network *newer =
            tld_profile_network(match->profiles[SIDE_NEW], pair->ids[SIDE_NEW]);
        if (base && newer && (base->layer_count == 0) != (newer->layer_count == 0))
            add_finding(diff, GATE_STRUCTURE, pair->network, NULL,
                        "the structure cannot be compared, since the %s side lists no layer",
                        base->layer_count ? "new" : "base");
    }
}

static void find_counts(struct diff *diff)
{
    for (size_t i = 0; i < diff->comparison.layers.count; i++) {
        const struct judgement *pair = &diff->comparison.layers.at[i];
        const tld_layer *region = judged_layer(diff, pair);
        char message[TLD_MESSAGE_SIZE];
        if (pair->verdict != VERDICT_OTHER_COUNT)
            continue;
        (void)snprintf(message, sizeof message, "region %s is called %.3g times as often",
                       tld_brief(region->label).text, pair->calls_ratio);
        diff->text.failed |= take_change(diff, &(struct change){"count", pair->network, region,
                                                                true, message}) != TLD_OK;
    }
}

static void find_layer(struct diff *diff, const struct judgement *pair)
{
    const enum gate gate = pair->timing == VERDICT_SLOWER ? GATE_LAYER : GATE_NONE;
    const tld_layer *layer = judged_layer(diff, pair);
    const tld_brief_name name = tld_brief(layer->label);
    const char *verdict = verdict_name(pair->timing);
    if (pair->reason == REASON_TAIL)
        add_finding(diff, gate, pair->network, layer,
                    "%s is %s in its slowest tenth: the 90th percentile is %.2f times what it "
                    "was, against the median",
                    name.text, verdict, pair->tail_ratio);
    else if (pair->reason == REASON_MEDIAN)
        add_finding(diff, gate, pair->network, layer,
                    "%s is %s most of the time, though not at its best: %s", name.text, verdict,
                    times_text(pair).text);
    else if (!isnormal(pair->adjusted_ratio))
        add_finding(diff, gate, pair->network, layer, "%s is %s: %s", name.text, verdict,
                    times_text(pair).text);
    else
        add_finding(diff, gate, pair->network, layer,
                    "%s is %s: %s, %.2f times once noise and drift are taken out", name.text,
                    verdict, times_text(pair).text, pair->adjusted_ratio);
}

static void find_layers(struct diff *diff, enum verdict verdict)
{
    for (size_t i = 0; i < diff->comparison.layers.count; i++)
        if (diff->comparison.layers.at[i].timing == verdict)
            find_layer(diff, &diff->comparison.layers.at[i]);
}

static const char *whole_of(const struct judgement *network)
{
    return network->network == 0 ? "the time in all regions" : "the median inference";
}

static bool has_slower_layer(const struct diff *diff, uint32_t network)
{
    for (size_t i = 0; i < diff->comparison.layers.count; i++) {
        const struct judgement *pair = &diff->comparison.layers.at[i];
        if (pair->network == network && pair->timing == VERDICT_SLOWER)
            return true;
    }
    return false;
}

static bool has_enough_runs(const struct diff *diff)
{
    return TLD_MIN(diff->sides[SIDE_BASE].count, diff->sides[SIDE_NEW].count) >= ENOUGH_RUNS;
}

static void find_overall(struct diff *diff, const struct judgement *network)
{
    if (network->timing != VERDICT_SLOWER && network->timing != VERDICT_FASTER)
        return;
    /* Most of the change is the drift, which no one layer explains. */
    const bool together = network->timing == VERDICT_SLOWER &&
                          network->drift - 1 > (network->ratio - 1) / 2 &&
                          !has_slower_layer(diff, network->network);
    add_finding(diff, network->timing == VERDICT_SLOWER ? GATE_OVERALL : GATE_NONE,
                network->network, NULL, "%s is %s: %s, %.2f times%s%s", whole_of(network),
                verdict_name(network->timing), times_text(network).text, network->ratio,
                together
                    ? ". Most layers moved together, and a noisy machine looks the same: gate on "
                      "layers alone with --fail-on structure,layer"
                    : "",
                together && !has_enough_runs(diff) ? ", or compare folders of repeated runs" : "");
}

static void doubt_overall(struct diff *diff, const struct judgement *network)
{
    char text[TLD_MESSAGE_SIZE];
    char ratio[TLD_NUMBER_SIZE] = "";
    const bool is_untimed = isnan(network->ratio);
    if (network->verdict != VERDICT_INCONCLUSIVE)
        return;
    if (isfinite(network->ratio))
        (void)snprintf(ratio, sizeof ratio, ", %.2f times", network->ratio);
    (void)snprintf(text, sizeof text, "%s was not judged: %.100s%s; %s", whole_of(network),
                   times_text(network).text, ratio,
                   is_untimed
                       ? "a side has no inference that was timed: none ran after --skip, or they "
                         "failed, were asynchronous or had no wall clock"
                   : network->reason == REASON_TOO_FEW
                       ? "there are too few samples, so run it about ten times a side"
                   : has_enough_runs(diff) ? "noise could explain that, so try a quieter machine"
                                           : "noise could explain that, so repeat the runs");
    /* With too few inferences for the latency, there are too few for any layer. */
    const bool is_all_unjudged = network->reason == REASON_TOO_FEW;
    const bool is_grave = diff->is_strict || network->ratio > WIDEST_DRIFT;
    add_doubt(diff,
              network->is_suspect && (is_all_unjudged || (is_grave && heeds(diff, GATE_OVERALL))),
              network->network, text);
}

typedef bool pair_test(const struct judgement *pair);

static bool is_suspect(const struct judgement *pair)
{
    return pair->is_suspect;
}

static bool is_unjudged(const struct judgement *pair)
{
    return pair->reason == REASON_TOO_FEW && !pair->is_suspect && !(pair->weight <= MEASURABLE);
}

static bool is_too_small(const struct judgement *pair)
{
    return pair->reason == REASON_TOO_SMALL && !pair->has_fallen;
}

/* The part of the work that a layer has gained, roughly: enough to rank by. */
static double gain_of(const struct judgement *pair)
{
    const double ratio =
        fmax(fmax(pair->ratio, pair->adjusted_ratio), fmax(pair->tail_ratio / 10, 1));
    return fmax(pair->weight, 0) * (1 - 1 / ratio);
}

/* Returns how many layers pass the test, and in `top` those that gained most. */
static size_t pick_layers(const struct diff *diff, pair_test *passes,
                          const struct judgement *top[MOST_NAMED])
{
    size_t count = 0;
    for (size_t i = 0; i < diff->comparison.layers.count; i++) {
        const struct judgement *pair = &diff->comparison.layers.at[i];
        if (!passes(pair))
            continue;
        size_t place = TLD_MIN(count, MOST_NAMED);
        for (; place > 0 && gain_of(top[place - 1]) < gain_of(pair); place--)
            if (place < MOST_NAMED)
                top[place] = top[place - 1];
        if (place < MOST_NAMED)
            top[place] = pair;
        count++;
    }
    return count;
}

/* Such as "conv (2.00 ms to 8.00 ms), fc, and 3 more". Returns whether any layer passes. */
static bool name_layers(const struct diff *diff, pair_test *passes, struct name_list *names)
{
    const struct judgement *top[MOST_NAMED];
    const size_t count = pick_layers(diff, passes, top);
    *names = (struct name_list){0};
    for (size_t i = 0; i < TLD_MIN(count, MOST_NAMED); i++) {
        char where[TLD_NUMBER_SIZE] = "";
        if (top[i]->network > 0 && diff->comparison.networks.count > 1)
            (void)snprintf(where, sizeof where, " of network %u", (unsigned)top[i]->network);
        const tld_brief_name name = tld_brief(judged_layer(diff, top[i])->label);
        if (passes == is_unjudged)
            list_name(names, "%s%s", name.text, where);
        else if (top[i]->tail_ratio > fmax(fmax(top[i]->adjusted_ratio, top[i]->ratio), 2))
            list_name(names, "%s%s (%.1f times in its slowest tenth)", name.text, where,
                      top[i]->tail_ratio);
        else
            list_name(names, "%s%s (%s)", name.text, where, times_text(top[i]).text);
    }
    if (count > MOST_NAMED)
        list_name(names, "and %zu more", count - MOST_NAMED);
    return count > 0;
}

/* Timing counts as judged only in a way that could have failed the run. */
static bool judged_any_timing(const struct diff *diff)
{
    const struct comparison *comparison = &diff->comparison;
    for (size_t i = 0; heeds(diff, GATE_LAYER) && i < comparison->layers.count; i++)
        if (comparison->layers.at[i].weight > MEASURABLE &&
            comparison->layers.at[i].reason != REASON_TOO_FEW)
            return true;
    for (size_t i = 0; heeds(diff, GATE_OVERALL) && i < comparison->networks.count; i++)
        if (comparison->networks.at[i].timing != VERDICT_INCONCLUSIVE)
            return true;
    return false;
}

static void find_doubts(struct diff *diff)
{
    struct name_list names;
    char text[sizeof names.text + TLD_MESSAGE_SIZE];
    if (diff->sides[SIDE_BASE].runs->by_means)
        add_doubt(diff, false, 0,
                  "a file has no samples, so all layers' times are means, and each file counts as "
                  "one sample; JSON results have the samples");
    if (name_layers(diff, is_suspect, &names)) {
        (void)snprintf(text, sizeof text, "inconclusive, but may be slower: %s; %s", names.text,
                       has_enough_runs(diff)
                           ? "longer runs or a quieter machine may settle it"
                           : "repeat the runs, about four a side, and compare the folders");
        add_doubt(diff, diff->is_strict && heeds(diff, GATE_LAYER), 0, text);
    }
    for (size_t i = 0; i < diff->comparison.networks.count; i++)
        doubt_overall(diff, &diff->comparison.networks.at[i]);
    if (!judged_any_timing(diff)) {
        add_doubt(diff, true, 0,
                  "inconclusive: no timing that --fail-on names could be judged; that takes about "
                  "ten inferences a side, and times that are not too scattered");
    } else if (name_layers(diff, is_unjudged, &names)) {
        (void)snprintf(text, sizeof text,
                       "not judged, for want of samples or of layers to tell the drift by: %s",
                       names.text);
        add_doubt(diff, false, 0, text);
    }
    if (name_layers(diff, is_too_small, &names))
        add_finding(diff, GATE_NONE, 0, NULL, "past the threshold, but too small to fail on: %s",
                    names.text);
}

tld_status diff_conclude(struct diff *diff, double threshold)
{
    TLD_TRY(compare_runs(&diff->comparison, diff->sides, threshold));
    if (diff->damaged)
        add_finding(
            diff, GATE_DAMAGE, 0, NULL,
            "an input is damaged, or its run went wrong, so the comparison cannot be trusted; "
            "'tldecode check' says more");
    if (diff->comparison.figures[SIDE_BASE].first_uneven ||
        diff->comparison.figures[SIDE_NEW].first_uneven)
        add_finding(diff, GATE_STRUCTURE, 0, NULL,
                    "the runs of one side differ from each other in structure");
    TLD_TRY(list_changes(&diff->comparison.match, take_change, diff));
    find_empty_networks(diff);
    find_counts(diff);
    find_layers(diff, VERDICT_SLOWER);
    for (size_t i = 0; i < diff->comparison.networks.count; i++)
        find_overall(diff, &diff->comparison.networks.at[i]);
    find_doubts(diff);
    find_layers(diff, VERDICT_FASTER);
    return diff->text.failed ? TLD_E_MEMORY : TLD_OK;
}

void diff_free(struct diff *diff)
{
    comparison_free(&diff->comparison);
    free(diff->changes.at);
    free(diff->findings.at);
    tld_arena_free(&diff->text);
}

bool finding_fails(const struct diff *diff, const struct diff_finding *finding)
{
    return finding->gate == GATE_DAMAGE || diff->gates >> finding->gate & 1;
}

unsigned failed_gates(const struct diff *diff)
{
    unsigned failed = 0;
    for (size_t i = 0; i < diff->findings.count; i++)
        if (finding_fails(diff, &diff->findings.at[i]))
            failed |= 1U << diff->findings.at[i].gate;
    return failed;
}

static bool has_suspect(const judgement_list *judgements)
{
    for (size_t i = 0; i < judgements->count; i++)
        if (judgements->at[i].is_suspect)
            return true;
    return false;
}

bool diff_is_settled(const struct diff *diff)
{
    const unsigned timed = 1U << GATE_LAYER | 1U << GATE_OVERALL | 1U << GATE_INCONCLUSIVE;
    const unsigned failed = failed_gates(diff);
    if (failed & ~(1U << GATE_INCONCLUSIVE) || !(diff->gates & timed))
        return true;
    return !failed && judged_any_timing(diff) &&
           !(heeds(diff, GATE_LAYER) && has_suspect(&diff->comparison.layers)) &&
           !(heeds(diff, GATE_OVERALL) && has_suspect(&diff->comparison.networks));
}
