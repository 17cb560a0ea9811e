#include "compare/compare.h"

#include <math.h>
#include <stdlib.h>

#include "compare/rank_test.h"
#include "profile/operators.h"

#define SIGNIFICANCE 0.01 /* the level of a latency's test */
#define OTHER_COUNT 2.0   /* a region called this many times as often, or as seldom, has changed */

struct context {
    struct comparison *comparison;
    const struct side *sides;
    double threshold;
    time_list ratios; /* scratch space for median_ratio() */
};

/* The judgements of one network's layers. */
struct layers {
    struct judgement *first, *end;
};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"same",    "slower",  "faster",       "added",
                                        "removed", "backend", "inconclusive", "count"};
    return names[verdict];
}

const char *reason_name(enum reason reason)
{
    static const char *const names[] = {NULL, "small", "few", "noise", "tail", "median", "floor"};
    return names[reason];
}

static const tld_layer *layer_of(const struct context *context, const struct judgement *layer,
                                 int side)
{
    return &context->comparison->match.profiles[side]->layers.at[layer->ids[side]];
}

static struct standing standing_of(const struct context *context, const struct judgement *layer,
                                   int side)
{
    const struct side_figures *figures = &context->comparison->figures[side];
    return (struct standing){&figures->layers[layer->ids[side]],
                             &figures->networks[layer_of(context, layer, side)->network]};
}

static bool is_paired(const struct judgement *judgement)
{
    return judgement->ids[SIDE_BASE] != TLD_NONE && judgement->ids[SIDE_NEW] != TLD_NONE;
}

static bool is_beyond(double ratio, double threshold)
{
    return fmax(ratio, 1 / ratio) > 1 + threshold;
}

/*
 * Of the floors of the measurable layers, or NaN if they are too few. A region that has children
 * only repeats their change, so it is used only if the others are too few.
 */
static tld_status median_ratio(struct context *context, struct layers layers, double *median)
{
    time_list *ratios = &context->ratios;
    ratios->count = 0;
    for (int parents = 0; parents < 2 && ratios->count < FEWEST_FOR_DRIFT; parents++) {
        for (const struct judgement *pair = layers.first; pair < layers.end; pair++) {
            if (!(pair->weight > MEASURABLE) || pair->verdict == VERDICT_OTHER_BACKEND)
                continue;
            const tld_layer *layer = layer_of(context, pair, SIDE_BASE);
            const double ratio = pair->floors[SIDE_NEW] / pair->floors[SIDE_BASE];
            const bool is_parent = layer->is_region && layer->self_time < layer->time.total;
            if (is_parent == parents && isnormal(ratio) && !TLD_APPEND(*ratios, ratio))
                return TLD_E_MEMORY;
        }
    }
    times_sort(ratios);
    *median = ratios->count >= FEWEST_FOR_DRIFT ? times_median(ratios) : NAN;
    return TLD_OK;
}

/* How often a region is called, for each call of the one above it. */
static double calls_of(const struct context *context, const struct judgement *pair, int side)
{
    const struct figures *layers = context->comparison->figures[side].layers;
    const tld_id parent = layer_of(context, pair, side)->parent;
    const bool is_under_calls = parent != TLD_NONE && layers[parent].calls > 0;
    return layers[pair->ids[side]].calls / (is_under_calls ? layers[parent].calls : 1);
}

/* Whether one side has a GPU layer's kernel time, and the other only the time to queue it. */
static bool has_unlike_times(const struct context *context, const struct judgement *pair)
{
    bool by_kernels[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const tld_layer *layer = layer_of(context, pair, side);
        if (!tld_is_gpu(layer->backend))
            return false;
        by_kernels[side] =
            context->comparison->match.profiles[side]->networks.at[layer->network].by_kernel_time;
    }
    return by_kernels[SIDE_BASE] != by_kernels[SIDE_NEW];
}

/* Fills in what needs no drift. */
static void weigh_pair(const struct context *context, struct judgement *pair)
{
    const struct standing base = standing_of(context, pair, SIDE_BASE);
    const struct standing newer = standing_of(context, pair, SIDE_NEW);
    if (has_unlike_times(context, pair)) {
        pair->ratio = pair->floors[SIDE_BASE] = pair->floors[SIDE_NEW] = NAN;
        return;
    }
    pair->weight = fmax(base.layer->floor * base.layer->calls / base.network->work,
                        newer.layer->floor * newer.layer->calls / newer.network->work);
    pair->tail_ratio = newer.layer->tail / base.layer->tail;
    if (layer_of(context, pair, SIDE_BASE)->is_region)
        pair->calls_ratio = calls_of(context, pair, SIDE_NEW) / calls_of(context, pair, SIDE_BASE);
    if (backend_changed(layer_of(context, pair, SIDE_BASE), layer_of(context, pair, SIDE_NEW)))
        pair->verdict = VERDICT_OTHER_BACKEND;
    else if (fmax(pair->calls_ratio, 1 / pair->calls_ratio) >= OTHER_COUNT)
        pair->verdict = VERDICT_OTHER_COUNT;
}

/* Whether a layer is known to have had nothing to do, as weights and imported inputs may not. */
static bool is_idle(const struct context *context, const struct judgement *pair, int side)
{
    const tld_layer *layer = layer_of(context, pair, side);
    const tld_network *network =
        &context->comparison->match.profiles[side]->networks.at[layer->network];
    return layer->time.count == 0 && !tld_time_is_unknown(network, layer);
}

static void judge_untimed(const struct context *context, struct judgement *pair, bool has_drift)
{
    const bool idle[SIDES] = {is_idle(context, pair, SIDE_BASE), is_idle(context, pair, SIDE_NEW)};
    if (idle[SIDE_BASE] && idle[SIDE_NEW] && has_drift) {
        pair->timing = VERDICT_SAME;
        return;
    }
    const bool is_slight = !(pair->weight > MEASURABLE);
    pair->reason =
        is_slight && idle[SIDE_BASE] != idle[SIDE_NEW] ? REASON_TOO_SMALL : REASON_TOO_FEW;
    pair->is_suspect = idle[SIDE_BASE] != idle[SIDE_NEW] && pair->weight > 5 * MEASURABLE;
}

static void judge_pair(const struct context *context, struct judgement *pair, struct drift drift)
{
    const struct standing base = standing_of(context, pair, SIDE_BASE);
    const struct standing newer = standing_of(context, pair, SIDE_NEW);
    const bool has_drift = !isnan(drift.ratio);
    if (isnan(pair->floors[SIDE_BASE]) || isnan(pair->floors[SIDE_NEW])) {
        judge_untimed(context, pair, has_drift);
        return;
    }
    pair->adjusted_ratio = newer.layer->floor / base.layer->floor / drift.ratio;
    if (!has_drift)
        drift = (struct drift){1, 1};
    const enum reason slower = test_slower(base, newer, drift, context->threshold);
    drift.ratio = 1 / drift.ratio;
    const enum reason faster = test_slower(newer, base, drift, context->threshold);

    const bool can_tell = has_drift && is_well_sampled(base.layer) && is_well_sampled(newer.layer);
    const bool is_slower = slower >= REASON_NOISE || slower >= faster;
    /* A tail that has gone was most likely the base's own noise, and is worth no doubt. */
    const bool lost_tail =
        faster == REASON_NOISE && !(pair->adjusted_ratio * (1 + context->threshold) < 1);
    pair->has_fallen = !is_slower && !lost_tail;
    pair->reason = !can_tell ? REASON_TOO_FEW : pair->has_fallen ? faster : slower;
    if (pair->reason == REASON_NONE)
        pair->timing = VERDICT_SAME;
    else if (pair->reason > REASON_NOISE)
        pair->timing = pair->has_fallen ? VERDICT_FASTER : VERDICT_SLOWER;
    pair->is_suspect = pair->timing == VERDICT_INCONCLUSIVE && slower >= REASON_NOISE;
}

static tld_status judge_layers(struct context *context, struct judgement *network,
                               struct layers layers)
{
    const struct side_figures *figures = context->comparison->figures;
    for (struct judgement *pair = layers.first; pair < layers.end; pair++)
        if (is_paired(pair))
            weigh_pair(context, pair);
    double ratio;
    TLD_TRY(median_ratio(context, layers, &ratio));
    const double gaps = figures[SIDE_NEW].networks[network->ids[SIDE_NEW]].gap /
                        figures[SIDE_BASE].networks[network->ids[SIDE_BASE]].gap;
    const struct drift drift = find_drift(ratio, gaps, context->threshold);
    network->drift = drift.ratio;
    network->is_broad = drift.is_broad;
    for (struct judgement *pair = layers.first; pair < layers.end; pair++) {
        if (is_paired(pair))
            judge_pair(context, pair, drift);
        if (pair->verdict == VERDICT_INCONCLUSIVE)
            pair->verdict = pair->timing;
    }
    return TLD_OK;
}

/* A judgement with no figures or verdict on timing yet. */
static struct judgement new_judgement(uint32_t network, const tld_id ids[SIDES])
{
    struct judgement judgement = {
        .ids = {ids[SIDE_BASE], ids[SIDE_NEW]},
        .network = network,
        .medians = {NAN, NAN},
        .timing = VERDICT_INCONCLUSIVE,
        .verdict = VERDICT_INCONCLUSIVE,
        .drift = NAN,
        .floors = {NAN, NAN},
        .adjusted_ratio = NAN,
        .tail_ratio = NAN,
        .calls_ratio = NAN,
        .weight = NAN,
    };
    if (!is_paired(&judgement))
        judgement.verdict = ids[SIDE_BASE] == TLD_NONE ? VERDICT_ADDED : VERDICT_REMOVED;
    return judgement;
}

static tld_status add_layer(struct comparison *comparison, uint32_t network,
                            const tld_id ids[SIDES])
{
    struct judgement layer = new_judgement(network, ids);
    for (int side = 0; side < SIDES; side++) {
        if (ids[side] == TLD_NONE)
            continue;
        layer.medians[side] = comparison->figures[side].layers[ids[side]].median;
        layer.floors[side] = comparison->figures[side].layers[ids[side]].floor;
    }
    layer.ratio = layer.medians[SIDE_NEW] / layer.medians[SIDE_BASE];
    return TLD_APPEND(comparison->layers, layer) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status list_layers(struct comparison *comparison, const struct judgement *network)
{
    const struct match *match = &comparison->match;
    for (int side = 0; side < SIDES; side++) {
        const tld_network *owner = tld_profile_network(match->profiles[side], network->ids[side]);
        for (size_t i = 0; owner && i < owner->layer_count; i++) {
            tld_id ids[SIDES];
            ids[side] = owner->layers[i];
            ids[!side] = match->layers[side][ids[side]];
            if (match->fused_into[side][ids[side]] == TLD_NONE &&
                !is_unrecorded(match, side, ids[side]) &&
                (side == SIDE_NEW || ids[SIDE_NEW] == TLD_NONE))
                TLD_TRY(add_layer(comparison, network->network, ids));
        }
    }
    return TLD_OK;
}

/* A median for each run or, with one run a side, the latency of each inference. */
static const time_list *latencies_of(const struct context *context, const struct judgement *network,
                                     int side)
{
    const tld_id id = network->ids[side];
    return context->comparison->by_run ? &context->comparison->figures[side].networks[id].medians
                                       : &context->sides[side].runs[0].networks[id].latencies;
}

/* Whole runs are too few for a rank test, so there the fastest must pass the other's slowest. */
static bool is_larger(const struct context *context, const time_list *a, const time_list *b)
{
    return context->comparison->by_run ? b->at[0] > a->at[a->count - 1]
                                       : rank_test(a, b) < SIGNIFICANCE;
}

static void conclude(struct judgement *network, bool can_tell, bool is_sure, double threshold)
{
    const bool has_moved = is_beyond(network->ratio, threshold);
    if (can_tell && (is_sure || !has_moved))
        network->timing = !has_moved           ? VERDICT_SAME
                          : network->ratio > 1 ? VERDICT_SLOWER
                                               : VERDICT_FASTER;
    else
        network->reason = can_tell ? REASON_NOISE : REASON_TOO_FEW;
    const bool has_stopped =
        isnan(network->medians[SIDE_BASE]) != isnan(network->medians[SIDE_NEW]);
    network->is_suspect =
        network->timing == VERDICT_INCONCLUSIVE && (has_stopped || network->ratio > 1 + threshold);
    network->verdict = network->timing;
}

static void judge_latency(const struct context *context, struct judgement *network)
{
    const time_list *base = latencies_of(context, network, SIDE_BASE);
    const time_list *newer = latencies_of(context, network, SIDE_NEW);
    const bool can_tell = context->comparison->by_run
                              ? base->count > 0 && newer->count > 0
                              : smallest_p_value(base->count, newer->count) < SIGNIFICANCE;
    const bool is_sure = can_tell && (network->ratio > 1 ? is_larger(context, base, newer)
                                                         : is_larger(context, newer, base));
    conclude(network, can_tell, is_sure, context->threshold);
}

/* A traced program runs once, so its total is sure only where its regions bear it out. */
static void judge_program(const struct context *context, struct judgement *group,
                          struct layers layers)
{
    const bool is_up = group->ratio > 1;
    bool can_tell = false;
    bool is_sure = is_beyond(group->drift, context->threshold) && (group->drift > 1) == is_up;
    for (const struct judgement *region = layers.first; region < layers.end; region++) {
        if (!is_paired(region) || !is_well_sampled(standing_of(context, region, SIDE_BASE).layer) ||
            !is_well_sampled(standing_of(context, region, SIDE_NEW).layer))
            continue;
        const double ratio =
            region->floors[SIDE_NEW] / region->floors[SIDE_BASE] * region->calls_ratio;
        can_tell = true;
        is_sure |= region->weight > context->threshold && is_beyond(ratio, context->threshold) &&
                   (ratio > 1) == is_up;
    }
    conclude(group, can_tell, is_sure, context->threshold);
}

static double program_time(const struct side_figures *figures, const tld_network *group)
{
    double total = 0;
    for (size_t i = 0; i < group->layer_count; i++) {
        const struct figures *region = &figures->layers[group->layers[i]];
        if (is_outermost(figures->profile, &figures->profile->layers.at[group->layers[i]]))
            total += fmax(region->mean * region->calls, 0);
    }
    return total > 0 ? total : NAN;
}

static tld_status compare_network(struct context *context, uint32_t number, const tld_id ids[SIDES])
{
    struct comparison *comparison = context->comparison;
    struct judgement network = new_judgement(number, ids);
    for (int side = 0; side < SIDES; side++) {
        const struct side_figures *figures = &comparison->figures[side];
        if (ids[side] != TLD_NONE)
            network.medians[side] =
                number == 0 ? program_time(figures, &figures->profile->networks.at[ids[side]])
                            : times_median(latencies_of(context, &network, side));
    }
    network.ratio = network.medians[SIDE_NEW] / network.medians[SIDE_BASE];

    const size_t first = comparison->layers.count;
    TLD_TRY(list_layers(comparison, &network));
    struct layers layers = {0};
    if (comparison->layers.count > first)
        layers = (struct layers){comparison->layers.at + first,
                                 comparison->layers.at + comparison->layers.count};
    if (is_paired(&network)) {
        TLD_TRY(judge_layers(context, &network, layers));
        if (number == 0)
            judge_program(context, &network, layers);
        else
            judge_latency(context, &network);
    }
    return TLD_APPEND(comparison->networks, network) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status compare_networks(struct context *context)
{
    const struct match *match = &context->comparison->match;
    const tld_profile *base = match->profiles[SIDE_BASE];
    const tld_profile *newer = match->profiles[SIDE_NEW];
    for (tld_id id = 0; id < newer->networks.count; id++)
        TLD_TRY(compare_network(context, newer->networks.at[id].number,
                                (tld_id[]){match->networks[SIDE_NEW][id], id}));
    for (tld_id id = 0; id < base->networks.count; id++)
        if (match->networks[SIDE_BASE][id] == TLD_NONE)
            TLD_TRY(
                compare_network(context, base->networks.at[id].number, (tld_id[]){id, TLD_NONE}));
    return TLD_OK;
}

tld_status compare_runs(struct comparison *comparison, const struct side sides[SIDES],
                        double threshold)
{
    *comparison =
        (struct comparison){.by_run = sides[SIDE_BASE].count > 1 || sides[SIDE_NEW].count > 1};
    TLD_TRY(match_profiles(&comparison->match, sides[SIDE_BASE].runs[0].profile,
                           sides[SIDE_NEW].runs[0].profile));
    for (int side = 0; side < SIDES; side++)
        TLD_TRY(side_figures_make(&comparison->figures[side], &sides[side],
                                  comparison->match.fused_into[side]));
    struct context context = {comparison, sides, threshold};
    const tld_status status = compare_networks(&context);
    free(context.ratios.at);
    return status;
}

void comparison_free(struct comparison *comparison)
{
    match_free(&comparison->match);
    for (int side = 0; side < SIDES; side++)
        side_figures_free(&comparison->figures[side]);
    free(comparison->networks.at);
    free(comparison->layers.at);
}
