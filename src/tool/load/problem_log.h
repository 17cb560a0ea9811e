/* All that is wrong with one input. Damage can repeat without end, so repeats are summed up. */
#ifndef TLD_LOAD_PROBLEM_LOG_H
#define TLD_LOAD_PROBLEM_LOG_H

#include "base/arena.h"
#include "base/array.h"
#include "input/stream.h"

struct logged_problem {
    const struct stream *stream; /* NULL if it is about the whole input */
    tld_problem problem;
};

/* All zero is empty. */
struct problem_log {
    TLD_ARRAY(struct logged_problem) items;
    bool has_error;
    bool damaged; /* one of the errors is about the input itself, not the run */
    void (*listener)(void *user, const struct logged_problem *item); /* told of each, if set */
    void *user;

    uint64_t counts[TLD_RULE_COUNT];
    tld_problem latest[TLD_RULE_COUNT]; /* without the message */
    tld_arena text;
};

/* These three can fail with TLD_E_MEMORY. Counts a problem, and keeps the first few of its rule. */
tld_status problem_log_add(struct problem_log *log, const struct stream *stream,
                           const tld_problem *problem);
/* Keeps it, however many came before. */
tld_status problem_log_keep(struct problem_log *log, const struct stream *stream,
                            const tld_problem *problem);
/* Adds an item for each rule that had problems which were not kept. */
tld_status problem_log_sum_up(struct problem_log *log);

/* Steps through the items, the gravest first and then in order. All zero is the start. */
struct note_cursor {
    size_t step;
};

const struct logged_problem *next_note(const struct problem_log *log, struct note_cursor *cursor);

/* The gravest severity; TLD_NOTE if the log is empty. */
tld_severity worst_severity(const struct problem_log *log);

void problem_log_free(struct problem_log *log);

#endif
