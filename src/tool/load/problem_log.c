#include "load/problem_log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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
    log->damaged |=
        problem->severity == TLD_ERROR && tld_rule_topic(tld_rule_of(problem)) == TLD_ABOUT_INPUT;
    if (log->listener)
        log->listener(log->user, &item);
    return TLD_OK;
}

tld_status problem_log_add(struct problem_log *log, const struct stream *stream,
                           const tld_problem *problem)
{
    const tld_rule rule = tld_rule_of(problem);
    if (rule == TLD_RULE_COUNT)
        return problem_log_keep(log, stream, problem);
    log->latest[rule] = (tld_problem){problem->severity, problem->rule, problem->offset};
    return ++log->counts[rule] > MOST_KEPT ? TLD_OK : problem_log_keep(log, stream, problem);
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

const struct logged_problem *next_note(const struct problem_log *log, struct note_cursor *cursor)
{
    const size_t count = log->items.count;
    while (cursor->step < count * (TLD_ERROR + 1)) {
        const size_t step = cursor->step++;
        if (log->items.at[step % count].problem.severity == TLD_ERROR - step / count)
            return &log->items.at[step % count];
    }
    return NULL;
}

tld_severity worst_severity(const struct problem_log *log)
{
    const struct logged_problem *first = next_note(log, &(struct note_cursor){0});
    return first ? first->problem.severity : TLD_NOTE;
}

void problem_log_free(struct problem_log *log)
{
    free(log->items.at);
    tld_arena_free(&log->text);
}
