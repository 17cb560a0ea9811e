#include "cli/rounds.h"

#include <string.h>

#include "cli/diagnostics.h"
#include "cli/run_folder.h"

enum {
    USUAL_MOST_RUNS = 12,
    HIGHEST_MOST_RUNS = 1000
};

void rounds_prepare(struct rounds *rounds, const struct options *options)
{
    rounds->most = (size_t)option_number(options, OPTION_MAX_RUNS, ENOUGH_RUNS, HIGHEST_MOST_RUNS,
                                         USUAL_MOST_RUNS);
    rounds->keep = option_value(options, OPTION_KEEP);
    rounds->trials = trial_settings_from(options);
    run_folder_open(rounds->keep);
}

/* The list holds the base's runs and then the new side's, so the base's latest is moved up. */
static void run_round(const struct rounds *rounds, size_t round, struct run_list *list)
{
    run_trial(&rounds->trials, SIDE_BASE, round, list);
    struct run_times *place = &list->runs.at[round - 1];
    const struct run_times latest = list->runs.at[list->runs.count - 1];
    memmove(place + 1, place, (round - 1) * sizeof *place);
    *place = latest;
    run_trial(&rounds->trials, SIDE_NEW, round, list);
}

static void conclude_anew(struct diff *diff, const struct run_list *list, double threshold)
{
    const size_t runs = list->runs.count / SIDES;
    const struct diff blank = {.sides = {{list->runs.at, runs}, {list->runs.at + runs, runs}},
                               .gates = diff->gates,
                               .is_strict = diff->is_strict};
    diff_free(diff);
    *diff = blank;
    must(diff_conclude(diff, threshold));
}

void compare_commands(struct diff *diff, struct run_list *list, struct rounds *rounds,
                      double threshold)
{
    size_t round = 0;
    bool is_settled = false;
    trials_start();
    while (!is_settled && round < rounds->most) {
        if (round >= ENOUGH_RUNS)
            say("not settled after %zu runs a side; going on, to at most %zu", round, rounds->most);
        run_round(rounds, ++round, list);
        if (round < ENOUGH_RUNS)
            continue;
        conclude_anew(diff, list, threshold);
        is_settled = diff_is_settled(diff);
    }
    trials_end(&rounds->trials);
    if (is_settled)
        say("settled after %zu runs a side", round);
    else
        say("not settled after %zu runs a side, which is the most; --max-runs allows more", round);
    if (rounds->keep)
        say("the captures are in %s", rounds->keep);
}
