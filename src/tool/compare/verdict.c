#include "compare/verdict.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/diagnostics.h"

const char *const gate_names[GATE_COUNT] = {"structure", "layer", "overall", "inconclusive",
                                            "damage"};

/* Names the network only where there are several. */
TLD_PRINTF(5, 6)
static void find(struct diff_result *result, enum gate gate, uint32_t network,
                 const tld_layer *layer, const char *format, ...)
{
    char text[TLD_MESSAGE_SIZE];
    const bool named = network > 0 && result->comparison.networks.count > 1;
    const int length = named ? snprintf(text, sizeof text, "network %u: ", (unsigned)network) : 0;
    TLD_FORMAT_INTO(text + length, sizeof text - (size_t)length, format);
    const char *subject = layer ? layer->label : gate_names[TLD_MIN(gate, GATE_DAMAGE)];
    must_succeed(TLD_APPEND(
        result->findings,
        (struct diff_finding){gate, subject, must_have(tld_arena_string(&result->text, text))}));
}

static tld_status take_change(void *user, const struct change *change)
{
    struct diff_result *result = user;
    struct change kept = *change;
    kept.message = must_have(tld_arena_string(&result->text, change->message));
    find(result, GATE_STRUCTURE, change->network, change->layer, "%s", change->message);
    return TLD_APPEND(result->changes, kept) ? TLD_OK : TLD_E_MEMORY;
}

const tld_layer *judged_layer(const struct diff_result *result, const struct judgement *judgement)
{
    const int side = judgement->ids[SIDE_NEW] != TLD_NONE ? SIDE_NEW : SIDE_BASE;
    return tld_profile_layer(result->comparison.match.profiles[side], judgement->ids[side]);
}

static tld_number_text median_text(const struct judgement *judgement, int side)
{
    return tld_duration_text(whole_nanoseconds(judgement->medians[side]));
}

static bool has_moved(const struct judgement *judgement)
{
    return judgement->timing == VERDICT_SLOWER || judgement->timing == VERDICT_FASTER;
}

static void find_layers(struct diff_result *result, enum verdict verdict)
{
    for (size_t i = 0; i < result->comparison.layers.count; i++) {
        const struct judgement *layer = &result->comparison.layers.at[i];
        if (layer->timing == verdict)
            find(result, verdict == VERDICT_SLOWER ? GATE_LAYER : GATE_COUNT, layer->network,
                 judged_layer(result, layer),
                 "%.100s is %s: %s to %s, %.2f times once the drift is taken out",
                 judged_layer(result, layer)->label, verdict_name(verdict),
                 median_text(layer, SIDE_BASE).text, median_text(layer, SIDE_NEW).text,
                 layer->adjusted_ratio);
    }
}

static void find_overall(struct diff_result *result, const struct judgement *network)
{
    if (!has_moved(network))
        return;
    /* Most of the change is the drift, which no one layer explains. */
    const bool together =
        network->timing == VERDICT_SLOWER && network->drift - 1 > (network->ratio - 1) / 2;
    find(result, network->timing == VERDICT_SLOWER ? GATE_OVERALL : GATE_COUNT, network->network,
         NULL, "the median inference is %s: %s to %s, %.2f times%s", verdict_name(network->timing),
         median_text(network, SIDE_BASE).text, median_text(network, SIDE_NEW).text, network->ratio,
         together ? ". All layers moved together, and a noisy machine looks the same: gate on "
                    "layers alone with --fail-on structure,layer, or compare folders of "
                    "repeated runs"
                  : "");
}

/* Timing counts as judged only in a way that could have failed the run. */
static bool judged_any_timing(const struct diff_result *result)
{
    const unsigned timed = result->gates & (1U << GATE_LAYER | 1U << GATE_OVERALL);
    const struct comparison *comparison = &result->comparison;
    for (size_t i = 0; timed != 1U << GATE_OVERALL && i < comparison->layers.count; i++)
        if (comparison->layers.at[i].measurable &&
            comparison->layers.at[i].timing != VERDICT_INCONCLUSIVE)
            return true;
    for (size_t i = 0; timed != 1U << GATE_LAYER && i < comparison->networks.count; i++)
        if (comparison->networks.at[i].timing != VERDICT_INCONCLUSIVE)
            return true;
    return false;
}

void diff_conclude(struct diff_result *result, const struct runs sides[SIDES], bool damaged)
{
    if (damaged)
        find(
            result, GATE_DAMAGE, 0, NULL,
            "an input is damaged, so the comparison cannot be trusted; 'tldecode check' says more");
    if (sides[SIDE_BASE].uneven || sides[SIDE_NEW].uneven)
        find(result, GATE_STRUCTURE, 0, NULL,
             "the runs in one folder differ from each other in structure");
    must(list_changes(&result->comparison.match, take_change, result));
    find_layers(result, VERDICT_SLOWER);
    for (size_t i = 0; i < result->comparison.networks.count; i++)
        find_overall(result, &result->comparison.networks.at[i]);
    find_layers(result, VERDICT_FASTER);
    if (!judged_any_timing(result))
        find(result, GATE_INCONCLUSIVE, 0, NULL,
             "inconclusive: no timing that --fail-on names could be judged; that takes about ten "
             "inferences a side, times that are not too scattered, and for layers at least %d that "
             "are measurable",
             FEWEST_VOTERS);
}

void diff_result_free(struct diff_result *result)
{
    comparison_free(&result->comparison);
    free(result->changes.at);
    free(result->findings.at);
    tld_arena_free(&result->text);
}

bool finding_fails(const struct diff_result *result, const struct diff_finding *finding)
{
    return finding->gate == GATE_DAMAGE || result->gates >> finding->gate & 1;
}

bool diff_fails(const struct diff_result *result)
{
    for (size_t i = 0; i < result->findings.count; i++)
        if (finding_fails(result, &result->findings.at[i]))
            return true;
    return false;
}
