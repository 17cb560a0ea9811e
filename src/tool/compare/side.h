/* One side of a comparison: a run or its repeats, with each layer at its best among them. */
#ifndef TLD_COMPARE_SIDE_H
#define TLD_COMPARE_SIDE_H

#include "compare/runs.h"

/* One or more consecutive runs. Layers and networks are known by their ids in the first. */
struct side {
    const struct run_times *runs;
    size_t count;
};

/* A layer or region over the runs of a side. With no samples, its times are NaN. */
struct figures {
    size_t runs; /* that have samples of it */
    size_t samples;
    size_t stalls;
    double calls; /* this and the next two are those of the middle run */
    double median;
    double mean;
    double floor; /* this and the next three are the least of any run */
    double usual;
    double tail; /* the 90th percentile over the usual */
    double spread;
    double worst_floor; /* of the runs that had the machine at its best */
};

struct network_figures {
    double work;       /* the sum of its layers' floors or, with none, of its outermost regions' */
    double gap;        /* the least of any run; NaN if unknown */
    time_list medians; /* of the latency, for each run; sorted */
    size_t inferences;
    size_t stalls; /* of all its layers */
};

struct side_figures {
    const tld_profile *profile; /* of the first run */
    struct figures *layers;
    struct network_figures *networks;
    size_t first_uneven; /* the first run whose structure is not the first run's, or 0 */
};

/*
 * `fused_into` is as in a struct match: such a layer's times are added to the other's. Call
 * side_figures_free() even on failure. Error: TLD_E_MEMORY.
 */
tld_status side_figures_make(struct side_figures *figures, const struct side *side,
                             const tld_id *fused_into);
void side_figures_free(struct side_figures *figures);

/* Whether a region has times of its own, and no region above it has. */
bool is_outermost(const tld_profile *profile, const tld_layer *region);

#endif
