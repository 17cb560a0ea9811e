/* A step is a shift in a layer's levels that a comparison of the runs on either side confirms. */
#include <math.h>
#include <stdlib.h>

#include "compare/plateaus.h"
#include "compare/trend.h"

/*
 * The least product of a step's share of the work and its layer's relative rise. It admits 0.4% of
 * the work if that doubles the layer, or 1.6% if that adds a quarter to it.
 */
#define LEAST_STEP 0.004

enum {
    WINDOW_RUNS = 8 /* the runs that are compared on each side of a shift */
};

/* The points of one track that have a level. */
struct history {
    struct trend *trend;
    const struct track *track;
    const struct point **points;
    double *levels;
};

/* The runs of one plateau that are nearest to the shift. They are copies, and own nothing. */
struct window {
    struct run_times runs[WINDOW_RUNS];
    size_t count;
    tld_id layer; /* in the first of them */
};

/*
 * Noise only adds time. So a slow run on the fast plateau is left out, while a fast run on the slow
 * one is kept, and shows that the layer can still be fast.
 */
static void fill_window(struct window *window, const struct history *history,
                        const struct shift *shift, bool after)
{
    const size_t length = after ? shift->end - shift->at : shift->at - shift->start;
    const bool is_fast_plateau = after == (shift->after < shift->before);
    window->count = 0;
    for (size_t distance = 0; distance < length && window->count < WINDOW_RUNS; distance++) {
        const size_t i = after ? shift->at + distance : shift->at - 1 - distance;
        if (is_fast_plateau && is_shifted(shift, history->levels[i]) != after)
            continue;
        if (window->count == 0)
            window->layer = history->points[i]->id;
        window->runs[window->count++] = history->trend->runs[history->points[i]->run];
    }
}

/*
 * Every layer is tried at every run, so a step must be more pronounced than diff asks: worth a
 * larger part of the work, and past what a busy spell of several runs could add.
 */
static bool is_pronounced(const struct comparison *comparison, const struct judgement *layer)
{
    const int slow = layer->timing == VERDICT_SLOWER ? SIDE_NEW : SIDE_BASE;
    const double factor = fmax(layer->adjusted_ratio, 1 / layer->adjusted_ratio);
    const double effect = layer->weight * (1 - 1 / factor);
    const double spread = fmax(comparison->figures[slow].layers[layer->ids[slow]].spread, 0);
    return factor > 1 + 2 * spread && effect * (factor - 1) > LEAST_STEP;
}

static tld_status confirm(void *user, struct shift *shift)
{
    const struct history *history = user;
    struct window before;
    struct window after;
    fill_window(&before, history, shift, false);
    fill_window(&after, history, shift, true);
    if (before.count == 0 || after.count < (shift->lasting ? LASTING_RUNS : 1))
        return TLD_OK;

    const enum verdict expected = shift->after > shift->before ? VERDICT_SLOWER : VERDICT_FASTER;
    const struct side sides[SIDES] = {{before.runs, before.count}, {after.runs, after.count}};
    struct comparison comparison;
    const tld_status status = compare_runs(&comparison, sides, history->trend->threshold);
    for (size_t i = 0; status == TLD_OK && i < comparison.layers.count; i++) {
        const struct judgement *layer = &comparison.layers.at[i];
        if (layer->ids[SIDE_NEW] == after.layer && layer->timing == expected &&
            layer->reason == REASON_FLOOR && is_pronounced(&comparison, layer))
            shift->ratio = layer->adjusted_ratio;
    }
    comparison_free(&comparison);
    return status;
}

static tld_status add_step(void *user, const struct shift *shift)
{
    const struct history *history = user;
    step_list *steps = shift->lasting ? &history->trend->steps : &history->trend->pending;
    const struct step step = {history->track, history->points[shift->at]->run, shift->ratio};
    return TLD_APPEND(*steps, step) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status search_track(struct history *history, const struct track *track)
{
    struct series series = {history->levels, 0, log1p(history->trend->threshold)};
    size_t timed = 0;
    history->track = track;
    for (size_t i = 0; i < track->points.count; i++) {
        const struct point *point = &track->points.at[i];
        timed += point->median > 0;
        if (isnormal(point->level)) {
            history->points[series.count] = point;
            history->levels[series.count++] = log(point->level);
        }
    }
    history->trend->judged += series.count > LASTING_RUNS;
    history->trend->unjudged += series.count <= LASTING_RUNS && timed > 0;
    return find_shifts(&series, confirm, add_step, history);
}

static bool has_step(const step_list *steps, const struct track *track)
{
    for (size_t i = 0; i < steps->count; i++)
        if (steps->at[i].track == track)
            return true;
    return false;
}

bool has_stepped(const struct trend *trend, const struct track *track)
{
    return has_step(&trend->steps, track) || has_step(&trend->pending, track);
}

static int compare_steps(const void *first, const void *second)
{
    const struct step *a = first;
    const struct step *b = second;
    return a->run != b->run ? TLD_ORDER(a->run, b->run) : TLD_ORDER(a->track, b->track);
}

static void sort_steps(const step_list *steps)
{
    if (steps->count > 0)
        qsort(steps->at, steps->count, sizeof *steps->at, compare_steps);
}

tld_status trend_find_steps(struct trend *trend)
{
    struct history history = {
        .trend = trend,
        .points = (const struct point **)calloc(trend->run_count, sizeof(struct point *)),
        .levels = calloc(trend->run_count, sizeof(double)),
    };
    tld_status status = history.points && history.levels ? TLD_OK : TLD_E_MEMORY;
    for (size_t i = 0; i < trend->layers.count && status == TLD_OK; i++)
        status = search_track(&history, &trend->layers.at[i]);
    free((void *)history.points);
    free(history.levels);
    sort_steps(&trend->steps);
    sort_steps(&trend->pending);
    return status;
}
