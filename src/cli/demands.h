/* What the options of check ask of a run, beyond its being whole. */
#ifndef TLDECODE_CLI_DEMANDS_H
#define TLDECODE_CLI_DEMANDS_H

#include "base/array.h"
#include "cli/budget.h"
#include "cli/options.h"

struct demands {
    uint64_t least_inferences;
    TLD_ARRAY(struct budget) budgets;
    tld_profile *outline; /* or NULL */
};

/* Reads --min-inferences, --budget and the file of --expect. A mistake ends the program. */
void demands_init(struct demands *demands, const struct options *options);
void demands_free(struct demands *demands);

/* Reports each demand that a finished profile does not meet. */
void demands_apply(struct demands *demands, const tld_profile *profile,
                   const tld_problem_sink *sink);

/* Ends a file: reports the budgets that matched nothing in any of its profiles. */
void demands_conclude(struct demands *demands, const tld_problem_sink *sink);

/* Those that --skip leaves out count too. */
static inline uint64_t finished_inferences(const tld_network *network)
{
    return network->inference_count - network->unfinished;
}

#endif
