#include "cli/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_SHOWN = 5
};

bool tally_add(struct tally *tally, const tld_problem *problem)
{
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++) {
        if (strcmp(problem->rule, tld_rule_name(rule)) == 0) {
            tally->last[rule] = (tld_problem){problem->severity, problem->rule, problem->offset};
            return ++tally->counts[rule] <= MOST_SHOWN;
        }
    }
    return true;
}

void tally_sum_up(struct tally *tally, const tld_problem_sink *sink)
{
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++) {
        if (tally->counts[rule] <= MOST_SHOWN)
            continue;
        char message[TLD_MESSAGE_SIZE];
        tld_problem summary = tally->last[rule];
        (void)snprintf(message, sizeof message,
                       "%" PRIu64 " more of this kind (%s) up to here, %" PRIu64 " in all",
                       tally->counts[rule] - MOST_SHOWN, summary.rule, tally->counts[rule]);
        summary.message = message;
        (void)sink->fn(sink->user, &summary);
    }
    *tally = (struct tally){0};
}
