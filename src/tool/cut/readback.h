/*
 * Reads a cut back as it is written. How an inference went is judged partly by its neighbours, so
 * only this shows that the cut tells the same story as its input.
 */
#ifndef TLD_CUT_READBACK_H
#define TLD_CUT_READBACK_H

#include "check/audit.h"
#include "cut/range.h"
#include "load/problem_log.h"

struct readback {
    const struct problem_log *known; /* the input's problems */
    tld_parser *parser;
    tld_profile *profile;
    struct audit *audit;
    struct error difference; /* the first that was found, or empty */
    size_t lost_operators;   /* how many fewer layers have a known operator */
};

/* Then feed `readback->parser` the cut. readback_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status readback_start(struct readback *readback, const struct problem_log *known);

/* Compares it with those inferences of the input's profile. Error: TLD_E_MEMORY. */
tld_status readback_finish(struct readback *readback, const tld_profile *input,
                           struct inference_range range);
void readback_free(struct readback *readback);

#endif
