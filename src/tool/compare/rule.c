#include "compare/rule.h"

#include <math.h>

/* When the gaps between workloads double, layers have been seen to take up to 2^this as long. */
#define STEEPEST_SLOWDOWN 1.7

#define LEAST_EFFECT 0.01 /* a change counts if it adds this fraction of the work, */
#define LARGE_RATIO 3.0   /* or is this large in a measurable layer, */
#define STEADY_RATIO 1.5  /* or this large in every one of several runs */
#define CLOCK_NOISE 1000  /* in nanoseconds: a smaller change is none */

#define OWN_STALLS 4.0 /* a layer that stalls this many times as often as the rest is to blame */

#define SPREADS 7 /* the noise of a floor is this many spreads, over the root of the samples */

enum {
    FEWEST_SAMPLES = 8,
    SEVERAL_RUNS = 3,
    FEWEST_STALLS = 3
};

/* How far a ratio is from 1, as a ratio of at least 1. */
static double distance(double ratio)
{
    return fmax(ratio, 1 / ratio);
}

struct drift find_drift(double layers, double gaps, double threshold)
{
    if (isnan(layers))
        return (struct drift){gaps, sqrt(distance(gaps))};
    if (isnan(gaps))
        return distance(layers) <= WIDEST_DRIFT ? (struct drift){layers, 1, .is_assumed = true}
                                                : (struct drift){1, 1, .is_broad = true};
    const double steepest = pow(gaps, STEEPEST_SLOWDOWN);
    struct drift drift = {layers};
    if (layers > fmax(steepest, 1) * (1 + threshold))
        drift = (struct drift){fmax(gaps, 1), .is_broad = true};
    else if (layers < fmin(steepest, 1) / (1 + threshold))
        drift = (struct drift){fmin(gaps, 1), .is_broad = true};
    drift.allowance = sqrt(fmin(distance(gaps), distance(drift.ratio)));
    return drift;
}

bool is_well_sampled(const struct figures *layer)
{
    return layer->samples >= FEWEST_SAMPLES || layer->runs >= SEVERAL_RUNS;
}

static bool has_long_runs(const struct figures *layer)
{
    return layer->samples >= FEWEST_SAMPLES * layer->runs;
}

struct trial {
    const struct figures *from, *to;
    double work;       /* of `from`, for each call of the layer */
    size_t all_stalls; /* of `to` */
    double gap;        /* the longer of the two sides', or 0 */
    struct drift drift;
    double threshold;
    double noise; /* as a fraction of the layer's time */
};

static bool is_worth_failing(const struct trial *trial, double floor)
{
    const struct figures *from = trial->from;
    const bool is_steady = TLD_MIN(from->runs, trial->to->runs) >= SEVERAL_RUNS &&
                           floor > STEADY_RATIO * from->worst_floor;
    if (floor - from->floor >= LEAST_EFFECT * trial->work)
        return true;
    /* A profiler's own cost, which differs between formats and releases, is a few gaps. */
    return floor > MEASURABLE * trial->work && floor - from->floor > 4 * trial->gap &&
           (floor > LARGE_RATIO * from->floor || is_steady);
}

/* A layer that only failed to speed up with the others is not slower. */
static bool has_risen(const struct trial *trial, double before, double after)
{
    return after > before * (trial->drift.is_assumed ? 1 + trial->threshold : 1);
}

/* A lucky run of the base proves nothing: every good one must be passed, short ones by more. */
static bool stands_out(const struct trial *trial, double floor)
{
    const struct figures *from = trial->from;
    const double others = from->worst_floor * (has_long_runs(from) ? 1 : 1 + trial->threshold);
    const double margin = fmax((1 + trial->threshold) * trial->drift.allowance, 1 + trial->noise);
    /* A short fast spell lowers most floors of a run at once, but not its medians. */
    const double rise = trial->threshold * (trial->to->runs >= SEVERAL_RUNS ? 1 : 2);
    const bool medians_agree = trial->to->median > (1 + rise) * from->median;
    return floor > margin * from->floor && floor > others &&
           (!trial->drift.is_broad || medians_agree);
}

static enum reason test_floor(const struct trial *trial)
{
    const double before = trial->from->floor;
    const double floor = trial->to->floor / trial->drift.ratio;
    if (floor <= (1 + trial->threshold) * before || !has_risen(trial, before, trial->to->floor))
        return REASON_NONE;
    if (!is_worth_failing(trial, floor))
        return floor - before < CLOCK_NOISE ? REASON_NONE : REASON_TOO_SMALL;
    return stands_out(trial, floor) ? REASON_FLOOR : REASON_NOISE;
}

/*
 * For a layer that keeps its floor but is slow in most inferences. Another process on the machine
 * can do that for a whole run, so more samples earn no trust.
 */
static enum reason test_median(const struct trial *trial)
{
    const double before = trial->from->usual;
    const double usual = trial->to->usual / trial->drift.ratio;
    const double limit = 1 + 3 * trial->threshold;
    const double scatter = 1 + 5 * trial->to->spread;
    const double doubtful = fmax((1 + trial->threshold) * trial->drift.allowance, scatter);
    if (usual <= fmin(limit, doubtful) * before || usual - before < CLOCK_NOISE ||
        !has_risen(trial, trial->from->median, trial->to->median))
        return REASON_NONE;
    if (usual - before < 2 * LEAST_EFFECT * trial->work)
        return usual > doubtful * before ? REASON_TOO_SMALL : REASON_NONE;
    const double margin = fmax(limit * trial->drift.allowance, scatter);
    const bool is_sure =
        usual > margin * before && usual > trial->from->worst_floor && !trial->drift.is_broad;
    return is_sure ? REASON_MEDIAN : REASON_NOISE;
}

/*
 * With more threads than cores, a scheduler stalls every layer, as often as it is long. If that is
 * in about a tenth of the inferences, chance decides which 90th percentiles show it.
 */
static bool stalls_as_the_rest(const struct trial *trial)
{
    const double own = trial->from->floor;
    const double stalls = (double)trial->to->stalls;
    const double others = (double)trial->all_stalls - stalls;
    return stalls * (trial->work - own) < OWN_STALLS * others * own;
}

/*
 * For one that is slow in a tenth of them. A scheduler can fall into step with the inferences and
 * hit one layer again and again, so in one run or two, it must stall in a fifth of them, and the
 * other layers seldom.
 */
static enum reason test_tail(const struct trial *trial)
{
    const struct figures *to = trial->to;
    const double ratio = to->tail / trial->from->tail;
    const double limit = fmax(1 + 2 / sqrt((double)to->runs), 1 + trial->threshold);
    if (!has_long_runs(trial->from) || !has_long_runs(to) || !(ratio > limit) ||
        (ratio - 1) * trial->from->floor / 10 < LEAST_EFFECT * trial->work)
        return REASON_NONE;
    const bool has_most_stalls = to->stalls >= FEWEST_STALLS && to->stalls * 5 >= to->samples &&
                                 to->stalls * 2 * to->runs > trial->all_stalls;
    const bool is_sure = to->runs >= SEVERAL_RUNS ? !stalls_as_the_rest(trial) : has_most_stalls;
    return is_sure ? REASON_TAIL : REASON_NOISE;
}

enum reason test_slower(struct standing from, struct standing to, struct drift drift,
                        double threshold)
{
    const struct trial trial = {
        from.layer,
        to.layer,
        from.network->work / from.layer->calls,
        to.network->stalls,
        fmax(fmax(from.network->gap, to.network->gap), 0),
        drift,
        threshold,
        SPREADS * fmax(to.layer->spread, 0) / sqrt((double)to.layer->samples),
    };
    const enum reason floor = test_floor(&trial);
    const enum reason median = test_median(&trial);
    const enum reason tail = test_tail(&trial);
    return TLD_MAX(floor, TLD_MAX(median, tail));
}
