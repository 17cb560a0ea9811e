/*
 * Each run is compared with the first. What the first run lacks, or has no time for, is followed
 * from each run to the next instead, and after an absence by its name.
 */
#include "compare/trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A run on its way into the tracks. */
struct arrival {
    struct trend *trend;
    size_t run;
    struct comparison with_first;
    struct comparison with_previous; /* empty unless the run has something that the first lacks */
};

static const struct point *last_point(const struct track *track)
{
    return &track->points.at[track->points.count - 1];
}

static int compare_to_run(const void *run, const void *point)
{
    return TLD_ORDER(*(const size_t *)run, ((const struct point *)point)->run);
}

const struct point *point_in_run(const struct track *track, size_t run)
{
    return track->points.count == 0 ? NULL
                                    : bsearch(&run, track->points.at, track->points.count,
                                              sizeof(struct point), compare_to_run);
}

const tld_layer *layer_at(const struct trend *trend, const struct track *track,
                          const struct point *point)
{
    const tld_layer *layer = tld_profile_layer(trend->runs[point->run].profile, point->id);
    return layer ? layer : track->layer;
}

static tld_status compare_pair(struct comparison *comparison, const struct trend *trend,
                               size_t base, size_t newer)
{
    const struct side sides[SIDES] = {{&trend->runs[base], 1}, {&trend->runs[newer], 1}};
    return compare_runs(comparison, sides, trend->threshold);
}

/* The track whose latest point is this network or layer of this run, or NULL. */
static struct track *track_ending_at(const track_list *tracks, size_t run, tld_id id)
{
    for (size_t i = tracks->count; id != TLD_NONE && i-- > 0;) {
        const struct track *track = &tracks->at[i];
        if (track->points.count > 0 && last_point(track)->run == run && last_point(track)->id == id)
            return &tracks->at[i];
    }
    return NULL;
}

/* A track like `wanted` that the first run and the one before this both lack, or NULL. */
static struct track *lapsed_track(const track_list *tracks, const struct track *wanted, size_t run)
{
    for (size_t i = 0; i < tracks->count; i++) {
        struct track *track = &tracks->at[i];
        if (track->points.count == 0 || track->points.at[0].run == 0 ||
            last_point(track)->run + 1 >= run)
            continue;
        if (wanted->layer ? track->network == wanted->network &&
                                strcmp(track->layer->label, wanted->layer->label) == 0
                          : track->number == wanted->number)
            return track;
    }
    return NULL;
}

static const struct judgement *judgement_of(const judgement_list *judgements, tld_id id)
{
    for (size_t i = 0; i < judgements->count; i++)
        if (judgements->at[i].ids[SIDE_NEW] == id)
            return &judgements->at[i];
    return NULL;
}

static struct point point_of(const struct judgement *judgement, size_t run)
{
    struct point point = {run,
                          judgement->ids[SIDE_NEW],
                          judgement->medians[SIDE_NEW],
                          judgement->ratio,
                          judgement->adjusted_ratio,
                          judgement->verdict};
    if (run == 0)
        point.verdict = VERDICT_SAME;
    return point;
}

/* The level of a point that follows the track's others, `ratio` times as high as the last. */
static double next_level(const struct track *track, const struct point *point, double ratio)
{
    for (size_t i = track->points.count; i-- > 0;) {
        const struct point *known = &track->points.at[i];
        if (isnormal(known->level))
            return known->level *
                   (known->run + 1 == point->run ? ratio : point->median / known->median);
    }
    return isnormal(point->median) ? 1 : NAN;
}

/* Adds a point that has no partner in the first run. `fresh` is its track if it has none yet. */
static tld_status add_newcomer(track_list *tracks, const judgement_list *with_previous,
                               struct track fresh, struct point point)
{
    const struct judgement *link = judgement_of(with_previous, point.id);
    struct track *track =
        link ? track_ending_at(tracks, point.run - 1, link->ids[SIDE_BASE]) : NULL;
    if (!track)
        track = lapsed_track(tracks, &fresh, point.run);
    if (!track && !TLD_APPEND(*tracks, fresh))
        return TLD_E_MEMORY;
    track = track ? track : &tracks->at[tracks->count - 1];
    point.level = next_level(track, &point, link ? link->adjusted_ratio : NAN);
    return TLD_APPEND(track->points, point) ? TLD_OK : TLD_E_MEMORY;
}

/* The first run's networks and layers have the first tracks, in the order of their ids. */
static tld_status start_tracks(struct trend *trend)
{
    const tld_profile *first = trend->runs[0].profile;
    for (size_t id = 0; id < first->networks.count; id++)
        if (!TLD_APPEND(trend->networks, (struct track){NULL, id, first->networks.at[id].number}))
            return TLD_E_MEMORY;
    for (size_t id = 0; id < first->layers.count; id++) {
        const tld_layer *layer = &first->layers.at[id];
        const struct track track = {layer, layer->network,
                                    first->networks.at[layer->network].number};
        if (!TLD_APPEND(trend->layers, track))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

/* Whether a run has a time that the first run has none to set against. */
static bool is_newly_timed(const struct judgement *judgement)
{
    return isnan(judgement->medians[SIDE_BASE]) && !isnan(judgement->medians[SIDE_NEW]);
}

static tld_status extend_tracks(const track_list *tracks, const judgement_list *judgements,
                                const judgement_list *with_previous, size_t run)
{
    for (size_t i = 0; i < judgements->count; i++) {
        const struct judgement *judgement = &judgements->at[i];
        const tld_id id = judgement->ids[SIDE_BASE];
        if (id == TLD_NONE)
            continue;
        struct point point = point_of(judgement, run);
        if (is_newly_timed(judgement)) {
            const struct judgement *link = judgement_of(with_previous, point.id);
            point.level = next_level(&tracks->at[id], &point, link ? link->adjusted_ratio : NAN);
        }
        if (!TLD_APPEND(tracks->at[id].points, point))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static bool has_newcomer(const judgement_list *judgements)
{
    for (size_t i = 0; i < judgements->count; i++)
        if (judgements->at[i].ids[SIDE_BASE] == TLD_NONE || is_newly_timed(&judgements->at[i]))
            return true;
    return false;
}

static tld_status add_new_networks(const struct arrival *arrival)
{
    track_list *networks = &arrival->trend->networks;
    for (size_t i = 0; i < arrival->with_first.networks.count; i++) {
        const struct judgement *network = &arrival->with_first.networks.at[i];
        if (network->ids[SIDE_BASE] == TLD_NONE)
            TLD_TRY(add_newcomer(networks, &arrival->with_previous.networks,
                                 (struct track){NULL, networks->count, network->network},
                                 point_of(network, arrival->run)));
    }
    return TLD_OK;
}

static tld_status add_new_layers(const struct arrival *arrival)
{
    struct trend *trend = arrival->trend;
    for (size_t i = 0; i < arrival->with_first.layers.count; i++) {
        const struct judgement *judgement = &arrival->with_first.layers.at[i];
        if (judgement->ids[SIDE_BASE] != TLD_NONE)
            continue;
        const tld_layer *layer =
            tld_profile_layer(trend->runs[arrival->run].profile, judgement->ids[SIDE_NEW]);
        const struct track *owner = track_ending_at(&trend->networks, arrival->run, layer->network);
        TLD_TRY(add_newcomer(&trend->layers, &arrival->with_previous.layers,
                             (struct track){layer, owner->network, owner->number},
                             point_of(judgement, arrival->run)));
    }
    return TLD_OK;
}

static tld_status add_run(struct arrival *arrival)
{
    struct trend *trend = arrival->trend;
    const struct comparison *with_first = &arrival->with_first;
    const struct comparison *with_previous = &arrival->with_previous;
    TLD_TRY(compare_pair(&arrival->with_first, trend, 0, arrival->run));
    if (arrival->run > 0 &&
        (has_newcomer(&with_first->networks) || has_newcomer(&with_first->layers)))
        TLD_TRY(compare_pair(&arrival->with_previous, trend, arrival->run - 1, arrival->run));
    TLD_TRY(extend_tracks(&trend->networks, &with_first->networks, &with_previous->networks,
                          arrival->run));
    TLD_TRY(
        extend_tracks(&trend->layers, &with_first->layers, &with_previous->layers, arrival->run));
    TLD_TRY(add_new_networks(arrival));
    return add_new_layers(arrival);
}

tld_status trend_follow(struct trend *trend)
{
    tld_status status = start_tracks(trend);
    for (size_t run = 0; run < trend->run_count && status == TLD_OK; run++) {
        struct arrival arrival = {trend, run};
        status = add_run(&arrival);
        comparison_free(&arrival.with_first);
        comparison_free(&arrival.with_previous);
    }
    return status;
}

static void free_tracks(const track_list *tracks)
{
    for (size_t i = 0; i < tracks->count; i++)
        free(tracks->at[i].points.at);
    free(tracks->at);
}

void trend_free(struct trend *trend)
{
    free_tracks(&trend->networks);
    free_tracks(&trend->layers);
    free(trend->steps.at);
    free(trend->pending.at);
}
