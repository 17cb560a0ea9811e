#include "load/problem_log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT = 5
};

tld_status problem_log_keep(struct problem_log *log, const struct stream *stream,
                            const tld_problem *problem)
{
    struct logged_problem item = {stream, *problem};
    item.problem.message = tld_arena_string(&log->text, problem->message);
    if (!item.problem.message || !TLD_APPEND(log->items, item))
        return TLD_E_MEMORY;
    log->has_error |= problem->severity == TLD_ERROR;
    if (log->listener)
        log->listener(log->user, &item);
    return TLD_OK;
}

tld_status problem_log_add(struct problem_log *log, const struct stream *stream,
                           const tld_problem *problem)
{
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++) {
        if (strcmp(problem->rule, tld_rule_name(rule)) != 0)
            continue;
        log->latest[rule] = (tld_problem){problem->severity, problem->rule, problem->offset};
        if (++log->counts[rule] > MOST_KEPT)
            return TLD_OK;
    }
    return problem_log_keep(log, stream, problem);
}

tld_status problem_log_sum_up(struct problem_log *log)
{
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++) {
        if (log->counts[rule] <= MOST_KEPT)
            continue;
        char message[TLD_MESSAGE_SIZE];
        tld_problem summary = log->latest[rule];
        (void)snprintf(message, sizeof message,
                       "%" PRIu64 " more of this kind (%s) up to here, %" PRIu64 " in all",
                       log->counts[rule] - MOST_KEPT, summary.rule, log->counts[rule]);
        summary.message = message;
        TLD_TRY(problem_log_keep(log, NULL, &summary));
    }
    return TLD_OK;
}

void problem_log_free(struct problem_log *log)
{
    free(log->items.at);
    tld_arena_free(&log->text);
}
