/* The rule that compare.h describes. */
#include <math.h>
#include <stdlib.h>

#include "compare/compare.h"

#define FALSE_ALARMS 0.01  /* the chance of one that the rank tests may have among them */
#define WORTH_TELLING 0.01 /* the least part of an inference that a layer's change must be */

struct judge {
    struct comparison *comparison;
    const struct timings *timings[SIDES];
    double threshold;
    time_list votes;
};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"same",    "slower",  "faster",      "added",
                                        "removed", "backend", "inconclusive"};
    return names[verdict];
}

/* A few runs cannot pass a corrected test, so every run of `b` must lie beyond every run of `a`. */
static bool lies_beyond(const struct judge *judge, const time_list *a, const time_list *b,
                        double scale, double chance)
{
    if (judge->comparison->by_run)
        return b->at[0] / scale > a->at[a->count - 1];
    return rank_chance(a, b, scale) < chance;
}

/* `change` is the ratio that is judged, and `drift` what was taken out of it. */
static enum verdict test(const struct judge *judge, const time_list *base, const time_list *newer,
                         double change, double drift, double chance)
{
    const bool enough = judge->comparison->by_run
                            ? base->count > 0 && newer->count > 0
                            : least_chance(base->count, newer->count) < chance;
    if (!enough)
        return VERDICT_INCONCLUSIVE;
    if (change > 1 + judge->threshold && lies_beyond(judge, base, newer, drift, chance))
        return VERDICT_SLOWER;
    return 1 / change > 1 + judge->threshold && lies_beyond(judge, newer, base, 1 / drift, chance)
               ? VERDICT_FASTER
               : VERDICT_SAME;
}

static const struct timing *timing_of(const struct judge *judge, const struct judgement *layer,
                                      int side)
{
    return &judge->timings[side]->layers[layer->ids[side]];
}

static const tld_layer *layer_of(const struct judge *judge, const struct judgement *layer, int side)
{
    return &judge->comparison->match.profiles[side]->layers.at[layer->ids[side]];
}

static bool is_paired(const struct judgement *judgement)
{
    return judgement->ids[SIDE_BASE] != TLD_NONE && judgement->ids[SIDE_NEW] != TLD_NONE;
}

static double steady_ratio(const struct judge *judge, const struct judgement *layer)
{
    return times_median(&timing_of(judge, layer, SIDE_NEW)->times) /
           times_median(&timing_of(judge, layer, SIDE_BASE)->times);
}

/*
 * Each measurable layer has one vote, whatever its size. A parent moves with its children, so it
 * votes only if the others are too few.
 */
static tld_status find_drift(struct judge *judge, const struct judgement *layers, size_t count,
                             double *drift)
{
    time_list *votes = &judge->votes;
    votes->count = 0;
    for (int parents = 0; parents < 2 && votes->count < FEWEST_VOTERS; parents++) {
        for (size_t i = 0; i < count; i++) {
            if (!layers[i].measurable || layers[i].verdict == VERDICT_OTHER_BACKEND)
                continue;
            const tld_layer *layer = layer_of(judge, &layers[i], SIDE_BASE);
            const double ratio = steady_ratio(judge, &layers[i]);
            const bool is_parent = layer->is_region && layer->self_time < layer->time.total;
            if (is_parent == parents && isnormal(ratio) && !TLD_APPEND(*votes, ratio))
                return TLD_E_MEMORY;
        }
    }
    times_sort(votes);
    *drift = votes->count >= FEWEST_VOTERS ? times_median(votes) : NAN;
    return TLD_OK;
}

static enum verdict judge_layer(const struct judge *judge, struct judgement *layer, double drift,
                                size_t tests)
{
    const struct timing *base = timing_of(judge, layer, SIDE_BASE);
    const struct timing *newer = timing_of(judge, layer, SIDE_NEW);
    if (isnan(drift))
        return VERDICT_INCONCLUSIVE;
    if (layer_of(judge, layer, SIDE_BASE)->time.count == 0 &&
        layer_of(judge, layer, SIDE_NEW)->time.count == 0)
        return VERDICT_SAME;

    const double adjusted = layer->adjusted_ratio = steady_ratio(judge, layer) / drift;
    const enum verdict verdict =
        test(judge, &base->times, &newer->times, adjusted, drift, FALSE_ALARMS / (double)tests);
    const double part = base->weight > 0 ? fabs(adjusted - 1) * base->weight : newer->weight;
    const bool really = verdict == VERDICT_SLOWER ? layer->ratio > 1 : layer->ratio < 1;
    return verdict == VERDICT_INCONCLUSIVE || (really && part >= WORTH_TELLING) ? verdict
                                                                                : VERDICT_SAME;
}

static tld_status judge_layers(struct judge *judge, struct judgement *layers, size_t count,
                               double *drift)
{
    size_t tests = 0;
    for (struct judgement *layer = layers; layer < layers + count; layer++) {
        if (!is_paired(layer))
            continue;
        layer->measurable = fmax(timing_of(judge, layer, SIDE_BASE)->weight,
                                 timing_of(judge, layer, SIDE_NEW)->weight) > MEASURABLE;
        tests += layer->measurable;
        if (backend_changed(layer_of(judge, layer, SIDE_BASE), layer_of(judge, layer, SIDE_NEW)))
            layer->verdict = VERDICT_OTHER_BACKEND;
    }
    TLD_TRY(find_drift(judge, layers, count, drift));
    for (struct judgement *layer = layers; layer < layers + count; layer++) {
        if (is_paired(layer))
            layer->timing = judge_layer(judge, layer, *drift, tests);
        if (layer->verdict == VERDICT_INCONCLUSIVE)
            layer->verdict = layer->timing;
    }
    return TLD_OK;
}

/* `base` and `newer` are the timings of all items of the kind. */
static struct judgement unjudged(uint32_t network, tld_id base_id, tld_id new_id,
                                 const struct timing *base, const struct timing *newer)
{
    struct judgement judgement = {
        .ids = {base_id, new_id},
        .network = network,
        .medians = {base_id == TLD_NONE ? NAN : base[base_id].median,
                    new_id == TLD_NONE ? NAN : newer[new_id].median},
        .drift = NAN,
        .adjusted_ratio = NAN,
        .timing = VERDICT_INCONCLUSIVE,
        .verdict = VERDICT_INCONCLUSIVE,
    };
    judgement.ratio = judgement.medians[SIDE_NEW] / judgement.medians[SIDE_BASE];
    if (!is_paired(&judgement))
        judgement.verdict = base_id == TLD_NONE ? VERDICT_ADDED : VERDICT_REMOVED;
    return judgement;
}

static tld_status list_layers(const struct judge *judge, const struct judgement *network)
{
    struct comparison *comparison = judge->comparison;
    for (int side = 0; side < SIDES; side++) {
        const tld_network *owner =
            tld_profile_network(comparison->match.profiles[side], network->ids[side]);
        for (size_t i = 0; owner && i < owner->layer_count; i++) {
            tld_id ids[SIDES];
            ids[side] = owner->layers[i];
            ids[!side] = comparison->match.layers[side][ids[side]];
            if (side == SIDE_BASE && ids[SIDE_NEW] != TLD_NONE)
                continue;
            const struct judgement layer =
                unjudged(network->network, ids[SIDE_BASE], ids[SIDE_NEW],
                         judge->timings[SIDE_BASE]->layers, judge->timings[SIDE_NEW]->layers);
            if (!TLD_APPEND(comparison->layers, layer))
                return TLD_E_MEMORY;
        }
    }
    return TLD_OK;
}

/* A median that has moved far, among times too scattered to prove it, is not the same. */
static enum verdict judge_latency(const struct judge *judge, const struct timing *base,
                                  const struct timing *newer, double ratio)
{
    const enum verdict verdict = test(judge, &base->times, &newer->times, ratio, 1, FALSE_ALARMS);
    return verdict == VERDICT_SAME && fmax(ratio, 1 / ratio) > 1 + judge->threshold
               ? VERDICT_INCONCLUSIVE
               : verdict;
}

static tld_status judge_network(struct judge *judge, uint32_t number, tld_id base_id, tld_id new_id)
{
    struct comparison *comparison = judge->comparison;
    const struct timing *base = judge->timings[SIDE_BASE]->networks;
    const struct timing *newer = judge->timings[SIDE_NEW]->networks;
    struct judgement network = unjudged(number, base_id, new_id, base, newer);
    const size_t first = comparison->layers.count;
    TLD_TRY(list_layers(judge, &network));
    if (comparison->layers.count > first)
        TLD_TRY(judge_layers(judge, comparison->layers.at + first, comparison->layers.count - first,
                             &network.drift));
    if (is_paired(&network))
        network.verdict = network.timing =
            judge_latency(judge, &base[base_id], &newer[new_id], network.ratio);
    return TLD_APPEND(comparison->networks, network) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status judge_networks(struct judge *judge)
{
    const struct match *match = &judge->comparison->match;
    const tld_profile *base = match->profiles[SIDE_BASE];
    const tld_profile *newer = match->profiles[SIDE_NEW];
    for (tld_id id = 0; id < newer->networks.count; id++)
        TLD_TRY(
            judge_network(judge, newer->networks.at[id].number, match->networks[SIDE_NEW][id], id));
    for (tld_id id = 0; id < base->networks.count; id++)
        if (match->networks[SIDE_BASE][id] == TLD_NONE)
            TLD_TRY(judge_network(judge, base->networks.at[id].number, id, TLD_NONE));
    return TLD_OK;
}

tld_status compare_runs(struct comparison *comparison, const struct runs sides[SIDES],
                        double threshold)
{
    *comparison =
        (struct comparison){.by_run = sides[SIDE_BASE].count > 1 || sides[SIDE_NEW].count > 1};
    TLD_TRY(match_profiles(&comparison->match, sides[SIDE_BASE].first, sides[SIDE_NEW].first));
    struct judge judge = {.comparison = comparison, .threshold = threshold};
    for (int side = 0; side < SIDES; side++)
        judge.timings[side] = comparison->by_run ? &sides[side].between : &sides[side].within;
    const tld_status status = judge_networks(&judge);
    free(judge.votes.at);
    return status;
}

void comparison_free(struct comparison *comparison)
{
    match_free(&comparison->match);
    free(comparison->networks.at);
    free(comparison->layers.at);
}
