/* What a diff found, and what of it fails the run. */
#ifndef TLD_COMPARE_VERDICT_H
#define TLD_COMPARE_VERDICT_H

#include "compare/changes.h"
#include "compare/compare.h"

/* What can fail a diff. The first four are the choices of --fail-on. */
enum gate {
    GATE_STRUCTURE,
    GATE_LAYER,
    GATE_OVERALL,
    GATE_INCONCLUSIVE,
    GATE_DAMAGE,
    GATE_COUNT,
    GATE_NONE = GATE_COUNT
};

/* With fewer runs a side than this, one noisy run can decide a verdict. */
enum {
    ENOUGH_RUNS = 4
};

/* Something to tell, in a sentence. */
struct diff_finding {
    enum gate gate;      /* GATE_NONE if it can fail nothing */
    bool is_doubt;       /* it says that something could not be judged */
    const char *subject; /* a name that is the same from run to run, if it has a gate */
    const char *text;
};

struct diff {
    /* Set by the caller. */
    struct side sides[SIDES];
    unsigned gates; /* the set that can fail it */
    bool is_strict; /* the gates were named, so a mere suspect fails `inconclusive` */
    bool damaged;   /* an input or its run has an error */

    struct comparison comparison;
    TLD_ARRAY(struct change) changes;
    TLD_ARRAY(struct diff_finding) findings;
    tld_arena text;
};

extern const char *const gate_names[GATE_COUNT];

/* Compares the sides, and lists what it finds. Error: TLD_E_MEMORY. */
tld_status diff_conclude(struct diff *diff, double threshold);
void diff_free(struct diff *diff);

bool finding_fails(const struct diff *diff, const struct diff_finding *finding);

/* The set of the gates that fail it. */
unsigned failed_gates(const struct diff *diff);

/*
 * Whether more runs are of no use to the gates: one has failed for sure, or none is in doubt. A
 * suspect leaves a diff unsettled even if it passes.
 */
bool diff_is_settled(const struct diff *diff);

/* The layer that a judgement is about: the new one, if there is one. */
const tld_layer *judged_layer(const struct diff *diff, const struct judgement *judgement);

#endif
