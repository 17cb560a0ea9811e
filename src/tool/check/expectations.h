/* What the options of check ask of a run, beyond its being whole. */
#ifndef TLD_CHECK_EXPECTATIONS_H
#define TLD_CHECK_EXPECTATIONS_H

#include "base/array.h"
#include "check/budget.h"

/* All zero asks nothing. */
struct expectations {
    uint64_t least_inferences;
    TLD_ARRAY(struct budget) budgets;
    tld_profile *outline; /* or NULL */
};

/* These two fail with E_REFUSED or TLD_E_MEMORY. `text` must outlast the expectations. */
tld_status expect_budget(struct expectations *expectations, const char *text, struct error *error);
tld_status expect_outline(struct expectations *expectations, const char *path, struct error *error);
void expectations_free(struct expectations *expectations);

/* Reports each one that a finished profile does not meet. */
tld_status expectations_apply(struct expectations *expectations, const tld_profile *profile,
                              const tld_problem_sink *sink);

/* Ends a file: reports the budgets that matched nothing in any of its profiles. */
tld_status expectations_conclude(struct expectations *expectations, const tld_problem_sink *sink);

/* Those that --skip leaves out count too. */
uint64_t finished_inferences(const tld_profile *profile, const tld_network *network);

#endif
