/* A limit on one statistic of some layers, or of whole inferences: the value of a --budget. */
#ifndef TLD_CHECK_BUDGET_H
#define TLD_CHECK_BUDGET_H

#include <tldecode/profile.h>

#include "base/error.h"

struct budget {
    const char *text; /* as it was given */
    char *glob;
    const struct statistic *statistic;
    uint64_t limit;
    bool inclusive; /* the limit itself is within it */
    bool matched;   /* something with samples, since the last budget_conclude() */
};

/* `text` must outlast it, and the caller frees its `glob`. Errors: E_REFUSED; TLD_E_MEMORY. */
tld_status budget_parse(struct budget *budget, const char *text, struct error *error);

/* Reports each thing in a finished profile that is over the budget. */
tld_status budget_apply(struct budget *budget, const tld_profile *profile,
                        const tld_problem_sink *sink);

/* Reports a budget that matched nothing in the profiles so far, and starts again. */
tld_status budget_conclude(struct budget *budget, const tld_problem_sink *sink);

/* The message of an over-budget problem, less the time that was measured, which no run repeats. */
struct name_list budget_without_figure(const char *message);

#endif
