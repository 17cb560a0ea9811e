/* diff --run: records the two commands in turn, until the verdict is settled. */
#ifndef TLD_CLI_ROUNDS_H
#define TLD_CLI_ROUNDS_H

#include "cli/trial.h"
#include "compare/verdict.h"

#define RUN_OPTIONS (TAKES(RUN) | TAKES(MAX_RUNS) | TAKES(KEEP) | TAKES(INJECT) | TAKES(SOCKET))

struct rounds {
    struct trial_settings trials;
    size_t most;
    const char *keep; /* or NULL */
};

/* Refuses bad options, and makes the folder for the captures, which -o may then name a file in. */
void rounds_prepare(struct rounds *rounds, const struct options *options);

/* Uses up `rounds` to fill the empty `list`, and concludes `diff`, whose gates are set. */
void compare_commands(struct diff *diff, struct run_list *list, struct rounds *rounds,
                      double threshold);

#endif
