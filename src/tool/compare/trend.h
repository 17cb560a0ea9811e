/* Follows networks and layers through many runs, and finds the runs at which a layer changed. */
#ifndef TLD_COMPARE_TREND_H
#define TLD_COMPARE_TREND_H

#include "compare/compare.h"

/* A network or a layer in one run, against the first run. Unknowns are NaN. */
struct point {
    size_t run; /* from 0 */
    tld_id id;  /* in that run's profile; TLD_NONE if only the first run has it */
    double median;
    double ratio;
    double level; /* of a layer: its time without the drift, on a scale of the track's own */
    enum verdict verdict;
};

/* One network or layer, in each run that has it or has removed it. */
struct track {
    const tld_layer *layer; /* as it first appeared; NULL for a network */
    size_t network;         /* its place among the trend's networks */
    uint32_t number;        /* of its network, as that first appeared; 0 for the region group */
    TLD_ARRAY(struct point) points; /* in order, and at least one */
};

typedef TLD_ARRAY(struct track) track_list;

struct step {
    const struct track *track;
    size_t run;   /* the first at the new level */
    double ratio; /* of the new level to the one before, without the drift */
};

typedef TLD_ARRAY(struct step) step_list;

struct trend {
    /* Set by the caller: at least one run. They must outlast the trend. */
    const struct run_times *runs;
    size_t run_count;
    double threshold;

    track_list networks;
    track_list layers;
    step_list steps;   /* by run */
    step_list pending; /* changes in the last runs, which have yet to last */
    size_t unjudged;   /* layers that have times, but too few levels to show a step */
    size_t judged;
};

/* Fills the tracks. Call trend_free() even on failure. Error: TLD_E_MEMORY. */
tld_status trend_follow(struct trend *trend);

/* Then finds the steps. Error: TLD_E_MEMORY. */
tld_status trend_find_steps(struct trend *trend);
void trend_free(struct trend *trend);

/* Whether it has a step, or one that is pending. */
bool has_stepped(const struct trend *trend, const struct track *track);

/* NULL if the track has none in that run. */
const struct point *point_in_run(const struct track *track, size_t run);

/* The layer as that point's run has it, or as it first appeared if the run has removed it. */
const tld_layer *layer_at(const struct trend *trend, const struct track *track,
                          const struct point *point);

#endif
