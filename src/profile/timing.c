/* The rule that compare.h describes. */
#include <math.h>
#include <stdlib.h>

#include "profile/compare.h"

#define FALSE_ALARMS 0.01  /* the chance of one that the rank tests may have among them */
#define WORTH_TELLING 0.01 /* the least part of an inference that a layer's change must be */

struct judge {
    tld_comparison *comparison;
    const tld_timings *timings[TLD_SIDES];
    double threshold;
    tld_times votes;
};

const char *tld_verdict_name(tld_verdict verdict)
{
    static const char *const names[] = {"same",    "slower",  "faster",      "added",
                                        "removed", "backend", "inconclusive"};
    return names[verdict];
}

/* A few runs cannot pass a corrected test, so every run of `b` must lie beyond every run of `a`. */
static bool lies_beyond(const struct judge *judge, const tld_times *a, const tld_times *b,
                        double scale, double chance)
{
    if (judge->comparison->by_run)
        return b->at[0] / scale > a->at[a->count - 1];
    return tld_rank_chance(a, b, scale) < chance;
}

/* `change` is the ratio that is judged, and `drift` what was taken out of it. */
static tld_verdict test(const struct judge *judge, const tld_times *base, const tld_times *newer,
                        double change, double drift, double chance)
{
    const bool enough = judge->comparison->by_run
                            ? base->count > 0 && newer->count > 0
                            : tld_least_chance(base->count, newer->count) < chance;
    if (!enough)
        return TLD_INCONCLUSIVE;
    if (change > 1 + judge->threshold && lies_beyond(judge, base, newer, drift, chance))
        return TLD_SLOWER;
    return 1 / change > 1 + judge->threshold && lies_beyond(judge, newer, base, 1 / drift, chance)
               ? TLD_FASTER
               : TLD_SAME;
}

static const tld_timing *timing_of(const struct judge *judge, const tld_judgement *layer, int side)
{
    return &judge->timings[side]->layers[layer->ids[side]];
}

static const tld_layer *layer_of(const struct judge *judge, const tld_judgement *layer, int side)
{
    return &judge->comparison->match.profiles[side]->layers.at[layer->ids[side]];
}

static bool is_paired(const tld_judgement *judgement)
{
    return judgement->ids[TLD_BASE] != TLD_NONE && judgement->ids[TLD_NEW] != TLD_NONE;
}

static double steady_ratio(const struct judge *judge, const tld_judgement *layer)
{
    return tld_times_median(&timing_of(judge, layer, TLD_NEW)->times) /
           tld_times_median(&timing_of(judge, layer, TLD_BASE)->times);
}

/*
 * Each measurable layer has one vote, whatever its size. A parent moves with its children, so it
 * votes only if the others are too few.
 */
static tld_status find_drift(struct judge *judge, const tld_judgement *layers, size_t count,
                             double *drift)
{
    tld_times *votes = &judge->votes;
    votes->count = 0;
    for (int parents = 0; parents < 2 && votes->count < TLD_FEWEST_VOTERS; parents++) {
        for (size_t i = 0; i < count; i++) {
            if (!layers[i].measurable || layers[i].verdict == TLD_OTHER_BACKEND)
                continue;
            const tld_layer *layer = layer_of(judge, &layers[i], TLD_BASE);
            const double ratio = steady_ratio(judge, &layers[i]);
            const bool is_parent = layer->is_region && layer->self_time < layer->time.total;
            if (is_parent == parents && isnormal(ratio) && !TLD_APPEND(*votes, ratio))
                return TLD_E_MEMORY;
        }
    }
    tld_times_sort(votes);
    *drift = votes->count >= TLD_FEWEST_VOTERS ? tld_times_median(votes) : NAN;
    return TLD_OK;
}

static tld_verdict judge_layer(const struct judge *judge, tld_judgement *layer, double drift,
                               size_t tests)
{
    const tld_timing *base = timing_of(judge, layer, TLD_BASE);
    const tld_timing *newer = timing_of(judge, layer, TLD_NEW);
    if (isnan(drift))
        return TLD_INCONCLUSIVE;
    if (layer_of(judge, layer, TLD_BASE)->time.count == 0 &&
        layer_of(judge, layer, TLD_NEW)->time.count == 0)
        return TLD_SAME;

    const double adjusted = layer->adjusted_ratio = steady_ratio(judge, layer) / drift;
    const tld_verdict verdict =
        test(judge, &base->times, &newer->times, adjusted, drift, FALSE_ALARMS / (double)tests);
    const double part = base->weight > 0 ? fabs(adjusted - 1) * base->weight : newer->weight;
    const bool really = verdict == TLD_SLOWER ? layer->ratio > 1 : layer->ratio < 1;
    return verdict == TLD_INCONCLUSIVE || (really && part >= WORTH_TELLING) ? verdict : TLD_SAME;
}

static tld_status judge_layers(struct judge *judge, tld_judgement *layers, size_t count,
                               double *drift)
{
    size_t tests = 0;
    for (tld_judgement *layer = layers; layer < layers + count; layer++) {
        if (!is_paired(layer))
            continue;
        layer->measurable = fmax(timing_of(judge, layer, TLD_BASE)->weight,
                                 timing_of(judge, layer, TLD_NEW)->weight) > TLD_MEASURABLE;
        tests += layer->measurable;
        if (tld_backend_changed(layer_of(judge, layer, TLD_BASE), layer_of(judge, layer, TLD_NEW)))
            layer->verdict = TLD_OTHER_BACKEND;
    }
    TLD_TRY(find_drift(judge, layers, count, drift));
    for (tld_judgement *layer = layers; layer < layers + count; layer++) {
        if (is_paired(layer))
            layer->timing = judge_layer(judge, layer, *drift, tests);
        if (layer->verdict == TLD_INCONCLUSIVE)
            layer->verdict = layer->timing;
    }
    return TLD_OK;
}

/* `base` and `newer` are the timings of all items of the kind. */
static tld_judgement unjudged(uint32_t network, tld_id base_id, tld_id new_id,
                              const tld_timing *base, const tld_timing *newer)
{
    tld_judgement judgement = {
        .ids = {base_id, new_id},
        .network = network,
        .medians = {base_id == TLD_NONE ? NAN : base[base_id].median,
                    new_id == TLD_NONE ? NAN : newer[new_id].median},
        .drift = NAN,
        .adjusted_ratio = NAN,
        .timing = TLD_INCONCLUSIVE,
        .verdict = TLD_INCONCLUSIVE,
    };
    judgement.ratio = judgement.medians[TLD_NEW] / judgement.medians[TLD_BASE];
    if (!is_paired(&judgement))
        judgement.verdict = base_id == TLD_NONE ? TLD_ADDED : TLD_REMOVED;
    return judgement;
}

static tld_status list_layers(const struct judge *judge, const tld_judgement *network)
{
    tld_comparison *comparison = judge->comparison;
    for (int side = 0; side < TLD_SIDES; side++) {
        const tld_network *owner =
            tld_profile_network(comparison->match.profiles[side], network->ids[side]);
        for (size_t i = 0; owner && i < owner->layer_count; i++) {
            tld_id ids[TLD_SIDES];
            ids[side] = owner->layers[i];
            ids[!side] = comparison->match.layers[side][ids[side]];
            if (side == TLD_BASE && ids[TLD_NEW] != TLD_NONE)
                continue;
            const tld_judgement layer =
                unjudged(network->network, ids[TLD_BASE], ids[TLD_NEW],
                         judge->timings[TLD_BASE]->layers, judge->timings[TLD_NEW]->layers);
            if (!TLD_APPEND(comparison->layers, layer))
                return TLD_E_MEMORY;
        }
    }
    return TLD_OK;
}

/* A median that has moved far, among times too scattered to prove it, is not the same. */
static tld_verdict judge_latency(const struct judge *judge, const tld_timing *base,
                                 const tld_timing *newer, double ratio)
{
    const tld_verdict verdict = test(judge, &base->times, &newer->times, ratio, 1, FALSE_ALARMS);
    return verdict == TLD_SAME && fmax(ratio, 1 / ratio) > 1 + judge->threshold ? TLD_INCONCLUSIVE
                                                                                : verdict;
}

static tld_status judge_network(struct judge *judge, uint32_t number, tld_id base_id, tld_id new_id)
{
    tld_comparison *comparison = judge->comparison;
    const tld_timing *base = judge->timings[TLD_BASE]->networks;
    const tld_timing *newer = judge->timings[TLD_NEW]->networks;
    tld_judgement network = unjudged(number, base_id, new_id, base, newer);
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
    const tld_match *match = &judge->comparison->match;
    const tld_profile *base = match->profiles[TLD_BASE];
    const tld_profile *newer = match->profiles[TLD_NEW];
    for (tld_id id = 0; id < newer->networks.count; id++)
        TLD_TRY(
            judge_network(judge, newer->networks.at[id].number, match->networks[TLD_NEW][id], id));
    for (tld_id id = 0; id < base->networks.count; id++)
        if (match->networks[TLD_BASE][id] == TLD_NONE)
            TLD_TRY(judge_network(judge, base->networks.at[id].number, id, TLD_NONE));
    return TLD_OK;
}

tld_status tld_compare(tld_comparison *comparison, const tld_runs sides[TLD_SIDES],
                       double threshold)
{
    *comparison = (tld_comparison){.by_run = sides[TLD_BASE].count > 1 || sides[TLD_NEW].count > 1};
    TLD_TRY(tld_match_profiles(&comparison->match, sides[TLD_BASE].first, sides[TLD_NEW].first));
    struct judge judge = {.comparison = comparison, .threshold = threshold};
    for (int side = 0; side < TLD_SIDES; side++)
        judge.timings[side] = comparison->by_run ? &sides[side].between : &sides[side].within;
    const tld_status status = judge_networks(&judge);
    free(judge.votes.at);
    return status;
}

void tld_comparison_free(tld_comparison *comparison)
{
    tld_match_free(&comparison->match);
    free(comparison->networks.at);
    free(comparison->layers.at);
}
