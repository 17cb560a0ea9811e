#include "compare/compare.h"

#include <math.h>
#include <stdlib.h>

#define SIGNIFICANCE 0.01 /* the level of a latency's test, and of a network's layers together */
#define MIN_EFFECT 0.01   /* a layer's change counts only if it is this fraction of an inference */

struct context {
    struct comparison *comparison;
    const struct timings *timings[SIDES];
    double threshold;
    time_list ratios; /* scratch space for find_drift() */
};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"same",    "slower",  "faster",      "added",
                                        "removed", "backend", "inconclusive"};
    return names[verdict];
}

/*
 * Whether `b`, divided by `scale`, is significantly larger than `a`. Whole runs are too few for a
 * rank test, so there the fastest of `b` must be slower than the slowest of `a`.
 */
static bool is_larger(const struct context *context, const time_list *a, const time_list *b,
                      double scale, double alpha)
{
    if (context->comparison->by_run)
        return b->at[0] / scale > a->at[a->count - 1];
    return rank_test(a, b, scale) < alpha;
}

/* `change` is the ratio of the medians, already divided by `drift`. `alpha` is the test's level. */
static enum verdict test_change(const struct context *context, const time_list *base,
                                const time_list *newer, double change, double drift, double alpha)
{
    const bool enough = context->comparison->by_run
                            ? base->count > 0 && newer->count > 0
                            : smallest_p_value(base->count, newer->count) < alpha;
    if (!enough)
        return VERDICT_INCONCLUSIVE;
    if (change > 1 + context->threshold && is_larger(context, base, newer, drift, alpha))
        return VERDICT_SLOWER;
    return 1 / change > 1 + context->threshold && is_larger(context, newer, base, 1 / drift, alpha)
               ? VERDICT_FASTER
               : VERDICT_SAME;
}

static const struct timing *timing_of(const struct context *context, const struct judgement *layer,
                                      int side)
{
    return &context->timings[side]->layers[layer->ids[side]];
}

static const tld_layer *layer_of(const struct context *context, const struct judgement *layer,
                                 int side)
{
    return &context->comparison->match.profiles[side]->layers.at[layer->ids[side]];
}

static bool is_paired(const struct judgement *judgement)
{
    return judgement->ids[SIDE_BASE] != TLD_NONE && judgement->ids[SIDE_NEW] != TLD_NONE;
}

static double normalized_ratio(const struct context *context, const struct judgement *layer)
{
    return times_median(&timing_of(context, layer, SIDE_NEW)->times) /
           times_median(&timing_of(context, layer, SIDE_BASE)->times);
}

/*
 * The drift is the median ratio of the measurable layers, or NaN if they are too few. A region that
 * has children only repeats their change, so it is used only if the others are too few.
 */
static tld_status find_drift(struct context *context, const struct judgement *layers, size_t count,
                             double *drift)
{
    time_list *ratios = &context->ratios;
    ratios->count = 0;
    for (int parents = 0; parents < 2 && ratios->count < FEWEST_VOTERS; parents++) {
        for (size_t i = 0; i < count; i++) {
            if (!layers[i].measurable || layers[i].verdict == VERDICT_OTHER_BACKEND)
                continue;
            const tld_layer *layer = layer_of(context, &layers[i], SIDE_BASE);
            const double ratio = normalized_ratio(context, &layers[i]);
            const bool is_parent = layer->is_region && layer->self_time < layer->time.total;
            if (is_parent == parents && isnormal(ratio) && !TLD_APPEND(*ratios, ratio))
                return TLD_E_MEMORY;
        }
    }
    times_sort(ratios);
    *drift = ratios->count >= FEWEST_VOTERS ? times_median(ratios) : NAN;
    return TLD_OK;
}

static enum verdict compare_layer(const struct context *context, struct judgement *layer,
                                  double drift, size_t tests)
{
    const struct timing *base = timing_of(context, layer, SIDE_BASE);
    const struct timing *newer = timing_of(context, layer, SIDE_NEW);
    if (isnan(drift))
        return VERDICT_INCONCLUSIVE;
    if (layer_of(context, layer, SIDE_BASE)->time.count == 0 &&
        layer_of(context, layer, SIDE_NEW)->time.count == 0)
        return VERDICT_SAME;

    const double adjusted = layer->adjusted_ratio = normalized_ratio(context, layer) / drift;
    const enum verdict verdict = test_change(context, &base->times, &newer->times, adjusted, drift,
                                             SIGNIFICANCE / (double)tests);
    const double effect = base->weight > 0 ? fabs(adjusted - 1) * base->weight : newer->weight;
    const bool raw_agrees = verdict == VERDICT_SLOWER ? layer->ratio > 1 : layer->ratio < 1;
    return verdict == VERDICT_INCONCLUSIVE || (raw_agrees && effect >= MIN_EFFECT) ? verdict
                                                                                   : VERDICT_SAME;
}

static tld_status compare_layers(struct context *context, struct judgement *layers, size_t count,
                                 double *drift)
{
    size_t tests = 0;
    for (struct judgement *layer = layers; layer < layers + count; layer++) {
        if (!is_paired(layer))
            continue;
        layer->measurable = fmax(timing_of(context, layer, SIDE_BASE)->weight,
                                 timing_of(context, layer, SIDE_NEW)->weight) > MEASURABLE;
        tests += layer->measurable;
        if (backend_changed(layer_of(context, layer, SIDE_BASE),
                            layer_of(context, layer, SIDE_NEW)))
            layer->verdict = VERDICT_OTHER_BACKEND;
    }
    TLD_TRY(find_drift(context, layers, count, drift));
    for (struct judgement *layer = layers; layer < layers + count; layer++) {
        if (is_paired(layer))
            layer->timing = compare_layer(context, layer, *drift, tests);
        if (layer->verdict == VERDICT_INCONCLUSIVE)
            layer->verdict = layer->timing;
    }
    return TLD_OK;
}

/* A judgement with no verdict on timing yet. `base` and `newer` are arrays, indexed by the ids. */
static struct judgement new_judgement(uint32_t network, tld_id base_id, tld_id new_id,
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

static tld_status list_layers(const struct context *context, const struct judgement *network)
{
    struct comparison *comparison = context->comparison;
    for (int side = 0; side < SIDES; side++) {
        const tld_network *owner =
            tld_profile_network(comparison->match.profiles[side], network->ids[side]);
        for (size_t i = 0; owner && i < owner->layer_count; i++) {
            tld_id ids[SIDES];
            ids[side] = owner->layers[i];
            ids[!side] = comparison->match.layers[side][ids[side]];
            if (side == SIDE_BASE && ids[SIDE_NEW] != TLD_NONE)
                continue;
            const struct judgement layer = new_judgement(
                network->network, ids[SIDE_BASE], ids[SIDE_NEW],
                context->timings[SIDE_BASE]->layers, context->timings[SIDE_NEW]->layers);
            if (!TLD_APPEND(comparison->layers, layer))
                return TLD_E_MEMORY;
        }
    }
    return TLD_OK;
}

/* A median that moved past the threshold, but not significantly, is inconclusive. */
static enum verdict compare_latency(const struct context *context, const struct timing *base,
                                    const struct timing *newer, double ratio)
{
    const enum verdict verdict =
        test_change(context, &base->times, &newer->times, ratio, 1, SIGNIFICANCE);
    return verdict == VERDICT_SAME && fmax(ratio, 1 / ratio) > 1 + context->threshold
               ? VERDICT_INCONCLUSIVE
               : verdict;
}

static tld_status compare_network(struct context *context, uint32_t number, tld_id base_id,
                                  tld_id new_id)
{
    struct comparison *comparison = context->comparison;
    const struct timing *base = context->timings[SIDE_BASE]->networks;
    const struct timing *newer = context->timings[SIDE_NEW]->networks;
    struct judgement network = new_judgement(number, base_id, new_id, base, newer);
    const size_t first = comparison->layers.count;
    TLD_TRY(list_layers(context, &network));
    if (comparison->layers.count > first)
        TLD_TRY(compare_layers(context, comparison->layers.at + first,
                               comparison->layers.count - first, &network.drift));
    if (is_paired(&network))
        network.verdict = network.timing =
            compare_latency(context, &base[base_id], &newer[new_id], network.ratio);
    return TLD_APPEND(comparison->networks, network) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status compare_networks(struct context *context)
{
    const struct match *match = &context->comparison->match;
    const tld_profile *base = match->profiles[SIDE_BASE];
    const tld_profile *newer = match->profiles[SIDE_NEW];
    for (tld_id id = 0; id < newer->networks.count; id++)
        TLD_TRY(compare_network(context, newer->networks.at[id].number,
                                match->networks[SIDE_NEW][id], id));
    for (tld_id id = 0; id < base->networks.count; id++)
        if (match->networks[SIDE_BASE][id] == TLD_NONE)
            TLD_TRY(compare_network(context, base->networks.at[id].number, id, TLD_NONE));
    return TLD_OK;
}

tld_status compare_runs(struct comparison *comparison, const struct runs sides[SIDES],
                        double threshold)
{
    *comparison =
        (struct comparison){.by_run = sides[SIDE_BASE].count > 1 || sides[SIDE_NEW].count > 1};
    TLD_TRY(match_profiles(&comparison->match, sides[SIDE_BASE].first, sides[SIDE_NEW].first));
    struct context context = {.comparison = comparison, .threshold = threshold};
    for (int side = 0; side < SIDES; side++)
        context.timings[side] = comparison->by_run ? &sides[side].between : &sides[side].within;
    const tld_status status = compare_networks(&context);
    free(context.ratios.at);
    return status;
}

void comparison_free(struct comparison *comparison)
{
    match_free(&comparison->match);
    free(comparison->networks.at);
    free(comparison->layers.at);
}
