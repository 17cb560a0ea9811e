/*
 * Compares the times of two sides.
 *
 * A whole machine speeds up and slows down, by a factor of two and more, so a plain test of each
 * layer raises false alarms. The drift common to all layers is therefore measured first, as the
 * median of their ratios, and a layer is judged by what is left.
 */
#ifndef TLD_PROFILE_COMPARE_H
#define TLD_PROFILE_COMPARE_H

#include "profile/match.h"
#include "profile/runs.h"

typedef enum tld_verdict {
    TLD_SAME,
    TLD_SLOWER,
    TLD_FASTER,
    TLD_ADDED,
    TLD_REMOVED,
    TLD_OTHER_BACKEND,
    TLD_INCONCLUSIVE
} tld_verdict;

/* A pair of twin networks or layers, or one that has no twin. What is not known is NaN. */
typedef struct tld_judgement {
    tld_id ids[TLD_SIDES]; /* or TLD_NONE */
    uint32_t network;      /* its number, as in a tld_change */
    double medians[TLD_SIDES];
    double ratio;
    double drift;          /* of a network */
    double adjusted_ratio; /* of a layer: with the drift taken out */
    tld_verdict timing;    /* same, slower, faster or inconclusive */
    tld_verdict verdict;   /* a change of structure, or else `timing` */
    bool measurable;       /* of a layer: large enough for its timing to matter */
} tld_judgement;

typedef TLD_ARRAY(tld_judgement) tld_judgements;

typedef struct tld_comparison {
    tld_match match;
    bool by_run; /* a side has several runs, so that the run is the sample */
    tld_judgements networks;
    tld_judgements layers; /* by network, the removed ones first */
} tld_comparison;

/*
 * Both sides are settled, and must outlast the result. `threshold` is the least change that counts,
 * such as 0.15. tld_comparison_free() is due in any case. Error: TLD_E_MEMORY.
 */
tld_status tld_compare(tld_comparison *comparison, const tld_runs sides[TLD_SIDES],
                       double threshold);
void tld_comparison_free(tld_comparison *comparison);

const char *tld_verdict_name(tld_verdict verdict);

#endif
