/*
 * Reads a cut back as it is written. How an inference went is judged partly by its neighbours, so
 * only this shows that the cut tells the same story as its input.
 */
#ifndef TLD_CUT_PROOF_H
#define TLD_CUT_PROOF_H

#include "check/audit.h"
#include "cut/range.h"
#include "load/problem_log.h"

struct proof {
    const struct problem_log *known; /* the input's problems */
    tld_parser *parser;
    tld_profile *profile;
    struct audit *audit;
    struct error difference; /* the first that was found, or empty */
    size_t lost_operators;   /* how many fewer layers have a known operator */
};

/* Then feed `proof->parser` the cut. proof_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status proof_start(struct proof *proof, const struct problem_log *known);

/* Compares it with those inferences of the input's profile. Error: TLD_E_MEMORY. */
tld_status proof_finish(struct proof *proof, const tld_profile *input,
                        struct inference_range range);
void proof_free(struct proof *proof);

#endif
