#include "cli/trial.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/diagnostics.h"
#include "cli/reading.h"
#include "cli/run_folder.h"
#include "cli/supervisor.h"
#include "record/child.h"

/* A loss is the machine's doing and says nothing of the command, so it earns another attempt. */
enum {
    MOST_ATTEMPTS = 3
};

struct trial {
    const struct trial_settings *settings;
    char name[sizeof "base run 18446744073709551615"];
    const char *path;
    struct recording recording;
    struct error loss; /* why the latest attempt is of no use */
};

struct trial_settings trial_settings_from(const struct options *options)
{
    refuse_options(options, TAKES(PORT) | TAKES(FILTER), "--run");
    for (int side = 0; side < SIDES; side++) {
        const char *command = options->operands[side];
        if (!command[strspn(command, " \t\n")])
            die("the %s command is empty", side_names[side]);
    }
    struct trial_settings settings = {
        .commands = {options->operands[SIDE_BASE], options->operands[SIDE_NEW]},
        .endpoint = endpoint_from(options),
        .stream = (unsigned)option_number(options, OPTION_STREAM, 1, UINT_MAX, 0),
        .skip = chosen_skip(options),
    };
    settings.injection = injection_from(options);
    return settings;
}

void trials_start(void)
{
    supervision_start(run_folder_close);
}

void trials_end(struct trial_settings *settings)
{
    supervision_end();
    injection_free(&settings->injection);
}

/* What the recorder complained of, without the name of a file that is about to be removed. */
static const char *trouble_of(const struct trial *trial)
{
    const char *text = trial->recording.trouble.message;
    const size_t length = strlen(trial->path);
    return strncmp(text, trial->path, length) == 0 && text[length] == ':' ? text + length + 2
                                                                          : text;
}

static void require_success(const struct trial *trial)
{
    const struct record_result *result = &trial->recording.result;
    const int signal_number = signal_of_status(result->child_status);
    if (result->spawn_error)
        die("%s: cannot run the shell: %s", trial->name, strerror(result->spawn_error));
    if (signal_number)
        die("%s: the command was ended by signal %d (%s)", trial->name, signal_number,
            strsignal(signal_number));
    if (result->child_status != 0)
        die("%s: the command failed with status %d", trial->name, result->child_status);
    if (result->interrupts > 0)
        die("%s: the recorder was stopped by a signal, such as that of 'kill 0'", trial->name);
    if (result->output_broken)
        die("%s: %s", trial->name, trouble_of(trial));
}

static void choose_application(const struct trial *trial)
{
    const struct record_result *result = &trial->recording.result;
    const uint64_t count = result->totals.recorded;
    const unsigned stream = trial->settings->stream;
    if (count == 0 && result->other_users > 0)
        die("%s: only another user's application connected; run tldecode as that user",
            trial->name);
    if (count == 0 && trial->settings->injection.environment)
        die("%s: nothing connected to %s", trial->name, trial->settings->endpoint.address);
    if (count == 0)
        die("%s: nothing connected to %s; the application must turn profiling on, or be run with "
            "--inject, and share our network namespace",
            trial->name, trial->settings->endpoint.address);
    if (count > 1 && stream == 0)
        die("%s: %" PRIu64 " applications connected, and a run is that of one; choose it with "
            "--stream N, in the order that they connect",
            trial->name, count);
    if (stream > count)
        die("%s: there is no stream %u, since only %" PRIu64 " application%s connected",
            trial->name, stream, count, tld_plural(count));
    run_folder_choose(stream ? stream : 1);
}

/* A traced program has regions in place of inferences. */
static bool did_any_work(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->networks.count; i++)
        if (profile->networks.at[i].inference_count > 0)
            return true;
    for (size_t i = 0; i < profile->layers.count; i++)
        if (profile->layers.at[i].time.count > 0)
            return true;
    return false;
}

/* Returns false if the capture's errors come of a loss, and ends the program if they do not. */
static bool is_sound(struct trial *trial, const struct capture *capture)
{
    const struct problem_log *log = &capture->problems;
    if (log->has_error) {
        const tld_problem *first = &next_note(log, &(struct note_cursor){0})->problem;
        (void)error_set(&trial->loss, "%s: %s", first->rule, first->message);
        if (log->damaged || trial->recording.result.totals.in_doubt)
            return false;
        die("%s: %s", trial->name, trial->loss.message);
    }
    if (!did_any_work(capture->runs.at[0]->profile))
        die("%s: the application connected, but ran no inference", trial->name);
    return true;
}

static bool take_capture(struct trial *trial, struct run_list *list)
{
    const struct request request = {.needs = RUN_NEEDS, .before_read = show_progress};
    struct capture capture;
    (void)read_capture(&capture, trial->path, &request);
    capture.name = trial->name;
    const bool sound = is_sound(trial, &capture);
    for (size_t i = 0; sound && i < capture.problems.items.count; i++)
        print_problem(NULL, &capture, &capture.problems.items.at[i]);
    if (sound)
        run_list_add(list, &capture, trial->settings->skip);
    capture_free(&capture);
    return sound;
}

/* Returns false if data was lost. */
static bool attempt(struct trial *trial, int side, struct run_list *list)
{
    const struct injection *injection = &trial->settings->injection;
    /* No counters are asked for: the verdict has no use for them, and sampling them takes time. */
    trial->recording = record_supervised((struct record_settings){
        .endpoint = trial->settings->endpoint,
        .output = {trial->path},
        .command = (char *[]){(char[]){"/bin/sh"}, (char[]){"-c"}, (char[]){"--"},
                              trial->settings->commands[side], NULL},
        .duration_ns = UINT64_MAX,
        .environment = injection->environment,
    });
    const struct totals *totals = &trial->recording.result.totals;
    require_success(trial);
    injection_explain(injection, totals->recorded > 0, &stderr_notices);
    choose_application(trial);
    if (!totals->lost && !totals->probably_lost)
        return take_capture(trial, list);
    (void)error_set(&trial->loss, "%s", trouble_of(trial));
    return false;
}

void run_trial(const struct trial_settings *settings, int side, size_t run, struct run_list *list)
{
    struct trial trial = {settings};
    (void)snprintf(trial.name, sizeof trial.name, "%s run %zu", side_names[side], run);
    say("recording %s", trial.name);
    for (int attempts = 1;; attempts++) {
        trial.path = run_folder_next(side, run);
        if (attempt(&trial, side, list))
            break;
        if (attempts == MOST_ATTEMPTS)
            die("%s: data was lost in each of %d attempts: %s", trial.name, attempts,
                trial.loss.message);
        say("%s: data was lost, so it is run again: %s", trial.name, trial.loss.message);
    }
    run_folder_keep();
}
