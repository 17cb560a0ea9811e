/* One run of a side's shell command, for diff --run. It gives a sound capture or an error. */
#ifndef TLD_CLI_TRIAL_H
#define TLD_CLI_TRIAL_H

#include "cli/live.h"
#include "cli/run_reader.h"
#include "compare/match.h"

struct trial_settings {
    char *commands[SIDES];
    struct endpoint endpoint;
    unsigned stream; /* which of a command's applications, from 1; 0 if it is to have only one */
    uint64_t skip;
    struct injection injection;
};

/* Refuses bad options and commands. */
struct trial_settings trial_settings_from(const struct options *options);

/* Trials go between these two. The second closes the run folder, and frees the settings. */
void trials_start(void);
void trials_end(struct trial_settings *settings);

/* Appends that side's next run to `list`, or ends the program with the cause. */
void run_trial(const struct trial_settings *settings, int side, size_t run, struct run_list *list);

#endif
