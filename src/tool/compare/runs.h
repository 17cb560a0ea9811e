/* One side of a comparison: the times of one run, or of several repeats of it. */
#ifndef TLD_COMPARE_RUNS_H
#define TLD_COMPARE_RUNS_H

#include "compare/rank_test.h"
#include "profile/store.h"

/* The time of a layer with less than this fraction of an inference is mostly clock noise. */
#define MEASURABLE 0.002

/* With fewer layers than this, a change in one cannot be told from a drift in all. */
enum {
    FEWEST_VOTERS = 3
};

struct timing {
    time_list times; /* in the end sorted, and normalized for the machine's speed */
    double median;   /* as measured; NaN with no times */
    double weight;   /* of a layer: its fraction of an inference */
};

/* By id in the first run's profile. */
struct timings {
    struct timing *layers;
    struct timing *networks;
};

/* All zero is empty. */
struct runs {
    tld_profile *first; /* later runs are matched to its networks and layers */
    size_t count;
    bool uneven;            /* some run's structure differs from the first's */
    struct timings within;  /* of the first run: a time for each inference or region span */
    struct timings between; /* a time for each run, which is its median */
};

/*
 * Takes over a profile, whether or not it succeeds. The first `skip` inferences of each network
 * are left out, and as many spans of each region outside one. Error: TLD_E_MEMORY.
 */
tld_status runs_add(struct runs *runs, tld_profile *profile, uint64_t skip);

/* Computes `between`; call it after the last run. Error: TLD_E_MEMORY. */
tld_status runs_settle(struct runs *runs);
void runs_free(struct runs *runs);

#endif
