#include "compare/verdict.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

const char *const gate_names[GATE_COUNT] = {"structure", "layer", "overall", "inconclusive",
                                            "damage"};

/* Names the network only where there are several. A failure shows in `diff->text.failed`. */
TLD_PRINTF(5, 6)
static void add_finding(struct diff *diff, enum gate gate, uint32_t network, const tld_layer *layer,
                        const char *format, ...)
{
    char text[TLD_MESSAGE_SIZE];
    const bool named = network > 0 && diff->comparison.networks.count > 1;
    const int length = named ? snprintf(text, sizeof text, "network %u: ", (unsigned)network) : 0;
    TLD_FORMAT_INTO(text + length, sizeof text - (size_t)length, format);
    const char *subject = layer ? layer->label : gate_names[TLD_MIN(gate, GATE_DAMAGE)];
    const struct diff_finding finding = {gate, subject, tld_arena_string(&diff->text, text)};
    diff->text.failed |= !TLD_APPEND(diff->findings, finding);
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

static tld_number_text median_text(const struct judgement *judgement, int side)
{
    return tld_duration_text(whole_nanoseconds(judgement->medians[side]));
}

static void find_layers(struct diff *diff, enum verdict verdict)
{
    for (size_t i = 0; i < diff->comparison.layers.count; i++) {
        const struct judgement *layer = &diff->comparison.layers.at[i];
        if (layer->timing == verdict)
            add_finding(diff, verdict == VERDICT_SLOWER ? GATE_LAYER : GATE_COUNT, layer->network,
                        judged_layer(diff, layer),
                        "%.100s is %s: %s to %s, %.2f times once the drift is taken out",
                        judged_layer(diff, layer)->label, verdict_name(verdict),
                        median_text(layer, SIDE_BASE).text, median_text(layer, SIDE_NEW).text,
                        layer->adjusted_ratio);
    }
}

static void find_overall(struct diff *diff, const struct judgement *network)
{
    if (network->timing != VERDICT_SLOWER && network->timing != VERDICT_FASTER)
        return;
    /* Most of the change is the drift, which no one layer explains. */
    const bool together =
        network->timing == VERDICT_SLOWER && network->drift - 1 > (network->ratio - 1) / 2;
    add_finding(
        diff, network->timing == VERDICT_SLOWER ? GATE_OVERALL : GATE_COUNT, network->network, NULL,
        "the median inference is %s: %s to %s, %.2f times%s", verdict_name(network->timing),
        median_text(network, SIDE_BASE).text, median_text(network, SIDE_NEW).text, network->ratio,
        together ? ". All layers moved together, and a noisy machine looks the same: gate on "
                   "layers alone with --fail-on structure,layer, or compare folders of "
                   "repeated runs"
                 : "");
}

/* Timing counts as judged only in a way that could have failed the run. */
static bool judged_any_timing(const struct diff *diff)
{
    const unsigned timed = diff->gates & (1U << GATE_LAYER | 1U << GATE_OVERALL);
    const struct comparison *comparison = &diff->comparison;
    for (size_t i = 0; timed != 1U << GATE_OVERALL && i < comparison->layers.count; i++)
        if (comparison->layers.at[i].measurable &&
            comparison->layers.at[i].timing != VERDICT_INCONCLUSIVE)
            return true;
    for (size_t i = 0; timed != 1U << GATE_LAYER && i < comparison->networks.count; i++)
        if (comparison->networks.at[i].timing != VERDICT_INCONCLUSIVE)
            return true;
    return false;
}

tld_status diff_conclude(struct diff *diff, double threshold)
{
    struct runs *sides = diff->sides;
    TLD_TRY(runs_settle(&sides[SIDE_BASE]));
    TLD_TRY(runs_settle(&sides[SIDE_NEW]));
    TLD_TRY(compare_runs(&diff->comparison, sides, threshold));
    if (diff->damaged)
        add_finding(
            diff, GATE_DAMAGE, 0, NULL,
            "an input is damaged, or its run went wrong, so the comparison cannot be trusted; "
            "'tldecode check' says more");
    if (sides[SIDE_BASE].uneven || sides[SIDE_NEW].uneven)
        add_finding(diff, GATE_STRUCTURE, 0, NULL,
                    "the runs in one folder differ from each other in structure");
    TLD_TRY(list_changes(&diff->comparison.match, take_change, diff));
    find_layers(diff, VERDICT_SLOWER);
    for (size_t i = 0; i < diff->comparison.networks.count; i++)
        find_overall(diff, &diff->comparison.networks.at[i]);
    find_layers(diff, VERDICT_FASTER);
    if (!judged_any_timing(diff))
        add_finding(
            diff, GATE_INCONCLUSIVE, 0, NULL,
            "inconclusive: no timing that --fail-on names could be judged; that takes about ten "
            "inferences a side, times that are not too scattered, and for layers at least %d that "
            "are measurable",
            FEWEST_VOTERS);
    return diff->text.failed ? TLD_E_MEMORY : TLD_OK;
}

void diff_free(struct diff *diff)
{
    comparison_free(&diff->comparison);
    runs_free(&diff->sides[SIDE_BASE]);
    runs_free(&diff->sides[SIDE_NEW]);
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
