/*
 * Compares the times of two sides.
 *
 * A whole machine speeds up and slows down, by a factor of two and more, so a plain test of each
 * layer raises false alarms. The drift common to all layers is therefore measured first, as the
 * median of their ratios, and each layer is tested for a change beyond it.
 */
#ifndef TLD_COMPARE_COMPARE_H
#define TLD_COMPARE_COMPARE_H

#include "compare/match.h"
#include "compare/runs.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_OTHER_BACKEND,
    VERDICT_INCONCLUSIVE
};

/* The result for a matched pair of networks or layers, or an unmatched one. Unknowns are NaN. */
struct judgement {
    tld_id ids[SIDES]; /* or TLD_NONE */
    uint32_t network;  /* its number, as in a struct change */
    double medians[SIDES];
    double ratio;
    double drift;          /* of a network */
    double adjusted_ratio; /* of a layer: with the drift taken out */
    enum verdict timing;   /* same, slower, faster or inconclusive */
    enum verdict verdict;  /* a change of structure, or else `timing` */
    bool measurable;       /* of a layer: large enough for its timing to matter */
};

typedef TLD_ARRAY(struct judgement) judgement_list;

struct comparison {
    struct match match;
    bool by_run; /* a side has several runs, so that the run is the sample */
    judgement_list networks;
    judgement_list layers; /* by network, the removed ones first */
};

/*
 * Both sides have had runs_settle(), and must outlast the result. `threshold` is the least change
 * that counts, such as 0.15. Call comparison_free() even on failure. Error: TLD_E_MEMORY.
 */
tld_status compare_runs(struct comparison *comparison, const struct runs sides[SIDES],
                        double threshold);
void comparison_free(struct comparison *comparison);

const char *verdict_name(enum verdict verdict);

#endif
