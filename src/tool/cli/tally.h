/* Counts problems by rule, so that one that repeats is shown a few times and then summed up. */
#ifndef TLD_CLI_TALLY_H
#define TLD_CLI_TALLY_H

#include <stdbool.h>

#include "base/problem.h"

/* All zero is empty. */
struct tally {
    uint64_t counts[TLD_RULE_COUNT];
    tld_problem last[TLD_RULE_COUNT]; /* without the message */
};

/* Counts a problem, and returns whether it should be shown. */
bool tally_add(struct tally *tally, const tld_problem *problem);

/* Gives `sink` one problem for each rule that had some held back, and starts again. */
void tally_sum_up(struct tally *tally, const tld_problem_sink *sink);

#endif
