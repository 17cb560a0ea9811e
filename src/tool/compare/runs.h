/* A run, reduced to the few figures of each layer that a comparison needs. */
#ifndef TLD_COMPARE_RUNS_H
#define TLD_COMPARE_RUNS_H

#include "compare/times.h"
#include "profile/store.h"

/* The time of a layer with less than this fraction of the work is mostly clock noise. */
#define MEASURABLE 0.002

/* With fewer layers than this, a change in one cannot be told from a drift in all. */
enum {
    FEWEST_FOR_DRIFT = 3
};

/* A layer or region in one run. With no samples, its times are NaN. */
struct timing {
    size_t samples;
    double calls;  /* in an inference or, for a region outside any network, in the run */
    double floor;  /* the 5th percentile. Noise only adds time, so this is the steadiest figure */
    double median; /* as measured */
    double mean;
    double usual;  /* the median, once each inference is scaled to the machine's best speed */
    double high;   /* the 90th percentile of those scaled times */
    double spread; /* the interquartile range over the median: its network's, or a region's own */
    size_t stalls; /* the samples that were far over the usual */
};

struct network_timing {
    time_list latencies; /* sorted */
    double gap;          /* the floor of the pauses between workloads; NaN if unknown */
};

struct run_times {
    tld_profile *profile; /* without its spans */
    const char *file;     /* for the caller to set */
    struct timing *layers;
    struct network_timing *networks;
    bool by_means; /* each layer is one sample, and all its figures are its mean */
};

/*
 * Takes over a profile, so run_times_free() is due in any case. The first `skip` inferences of each
 * network are left out, and as many spans of each region outside one. Error: TLD_E_MEMORY.
 */
tld_status run_times_measure(struct run_times *run, tld_profile *profile, uint64_t skip);
void run_times_free(struct run_times *run);

/*
 * Due before runs are compared. A summary has only a mean for every layer, and a mean is above a
 * floor or a median, so if one run is a summary then all go by their means.
 */
void run_times_make_alike(struct run_times *runs, size_t count);

#endif
