/* What the options of check ask of a run, beyond its being whole. */
#ifndef TLD_CHECK_EXPECTATIONS_H
#define TLD_CHECK_EXPECTATIONS_H

#include "base/array.h"
#include "check/budget.h"
#include "cli/options.h"

struct expectations {
    uint64_t least_inferences;
    TLD_ARRAY(struct budget) budgets;
    tld_profile *outline; /* or NULL */
};

/* Reads --min-inferences, --budget and the file of --expect. A mistake ends the program. */
void expectations_init(struct expectations *expectations, const struct options *options);
void expectations_free(struct expectations *expectations);

/* Reports each demand that a finished profile does not meet. */
void expectations_apply(struct expectations *expectations, const tld_profile *profile,
                        const tld_problem_sink *sink);

/* Ends a file: reports the budgets that matched nothing in any of its profiles. */
void expectations_conclude(struct expectations *expectations, const tld_problem_sink *sink);

/* Those that --skip leaves out count too. */
static inline uint64_t finished_inferences(const tld_network *network)
{
    return network->inference_count - network->unfinished;
}

#endif
