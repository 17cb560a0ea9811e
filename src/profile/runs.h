/* One side of a comparison: the times of one run, or of several repeats of it. */
#ifndef TLD_PROFILE_RUNS_H
#define TLD_PROFILE_RUNS_H

#include "profile/sample.h"
#include "profile/store.h"

/* A layer with less than this part of an inference is mostly the clock's own noise. */
#define TLD_MEASURABLE 0.002

/* With fewer layers than this, a change in one cannot be told from a drift in all. */
enum {
    TLD_FEWEST_VOTERS = 3
};

typedef struct tld_timing {
    tld_times times; /* once settled: sorted, each divided by its inference's or run's own speed */
    double median;   /* as measured; NaN with no times */
    double weight;   /* of a layer: its part of an inference */
} tld_timing;

/* By id in the first run's profile. */
typedef struct tld_timings {
    tld_timing *layers;
    tld_timing *networks;
} tld_timings;

/* All zero is empty. */
typedef struct tld_runs {
    tld_profile *first; /* its structure stands for all */
    size_t count;
    bool uneven;         /* some run's structure differs from the first's */
    tld_timings within;  /* of the first run: a time for each inference, or each span of a region */
    tld_timings between; /* a time for each run, which is its median */
} tld_runs;

/*
 * Takes over a profile, whether or not it succeeds. The first `skip` inferences of each network
 * are left out, and as many spans of each region outside one. Error: TLD_E_MEMORY.
 */
tld_status tld_runs_add(tld_runs *runs, tld_profile *profile, uint64_t skip);

/* After the last run. Error: TLD_E_MEMORY. */
tld_status tld_runs_settle(tld_runs *runs);
void tld_runs_free(tld_runs *runs);

#endif
