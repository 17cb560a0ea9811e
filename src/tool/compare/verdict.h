/* What a diff found, and what of it fails the run. */
#ifndef TLD_COMPARE_VERDICT_H
#define TLD_COMPARE_VERDICT_H

#include <math.h>

#include "compare/compare.h"

/* What can fail a diff. The first four are the choices of --fail-on. */
enum gate {
    GATE_STRUCTURE,
    GATE_LAYER,
    GATE_OVERALL,
    GATE_INCONCLUSIVE,
    GATE_DAMAGE,
    GATE_COUNT
};

/* Something to tell, in a sentence. */
struct diff_finding {
    enum gate gate;      /* GATE_COUNT for good news */
    const char *subject; /* a name that is the same from run to run */
    const char *text;
};

struct diff_result {
    struct comparison comparison;
    unsigned gates; /* the set that was asked for */
    TLD_ARRAY(struct change) changes;
    TLD_ARRAY(struct diff_finding) findings;
    tld_arena text;
};

extern const char *const gate_names[GATE_COUNT];

/* Lists the changes and findings of `result->comparison`. */
void diff_conclude(struct diff_result *result, const struct runs sides[SIDES], bool damaged);
void diff_result_free(struct diff_result *result);

bool finding_fails(const struct diff_result *result, const struct diff_finding *finding);
bool diff_fails(const struct diff_result *result);

/* The layer that a judgement is about: the new one, if there is one. */
const tld_layer *judged_layer(const struct diff_result *result, const struct judgement *judgement);

/* A median as a duration; 0 for NaN. */
static inline uint64_t whole_nanoseconds(double time)
{
    return (uint64_t)fmin(fmax(time, 0), 0x1p63);
}

#endif
