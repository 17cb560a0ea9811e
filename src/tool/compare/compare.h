/*
 * Compares the times of two sides.
 *
 * A whole machine speeds up and slows down, by a factor of two and more, so a plain test of each
 * layer raises false alarms. The machine's drift is therefore measured first, and each layer is
 * tested for a change beyond it.
 */
#ifndef TLD_COMPARE_COMPARE_H
#define TLD_COMPARE_COMPARE_H

#include "compare/match.h"
#include "compare/rule.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_OTHER_BACKEND,
    VERDICT_INCONCLUSIVE,
    VERDICT_OTHER_COUNT /* a region is called at least twice or at most half as often */
};

/* The result for a matched pair of networks or layers, or an unmatched one. Unknowns are NaN. */
struct judgement {
    tld_id ids[SIDES];     /* or TLD_NONE */
    uint32_t network;      /* its number, as in a struct change */
    double medians[SIDES]; /* for the group of regions, the time in all its outermost ones */
    double ratio;
    enum verdict timing;  /* same, slower, faster or inconclusive */
    enum verdict verdict; /* a change of structure, or else `timing` */
    enum reason reason;   /* for `timing` */
    bool is_suspect;      /* it is inconclusive, and may well be slower or have stopped running */

    double drift;  /* this and the next are of a network */
    bool is_broad; /* most layers moved further than the machine explains */

    double floors[SIDES];  /* this and the rest are of a layer */
    double adjusted_ratio; /* of the floors, with the drift taken out */
    double tail_ratio;     /* of the 90th percentiles, each over its side's median */
    double calls_ratio;    /* of a region, for each call of the one above it */
    double weight;         /* its fraction of the work, on the side where that is more */
    bool has_fallen;       /* `reason` is that of a move towards faster */
};

typedef TLD_ARRAY(struct judgement) judgement_list;

struct comparison {
    struct match match;
    struct side_figures figures[SIDES];
    bool by_run; /* a side has several runs, so that the run is the sample of a latency */
    judgement_list networks;
    judgement_list layers; /* by network, the removed ones first */
};

/*
 * The sides' runs must outlast the result. `threshold` is the least change that counts, such as
 * 0.15. Call comparison_free() even on failure. Error: TLD_E_MEMORY.
 */
tld_status compare_runs(struct comparison *comparison, const struct side sides[SIDES],
                        double threshold);
void comparison_free(struct comparison *comparison);

const char *verdict_name(enum verdict verdict);

/* NULL for REASON_NONE. */
const char *reason_name(enum reason reason);

#endif
