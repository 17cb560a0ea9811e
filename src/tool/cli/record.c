/* tldecode record: takes the place of Arm's gatord, and saves what applications send. */
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/live.h"
#include "input/text.h"
#include "record/child.h"
#include "record/recorder.h"

enum {
    SHORTEST_PERIOD_US = 10000
};

static void explain_silence(const struct record_settings *settings, unsigned other_users)
{
    if (other_users > 0)
        say_error("nothing was recorded: only other users' applications connected; --any-user "
                  "records them");
    else if (settings->endpoint.tcp)
        say_error("nothing connected to %s; start the relay on the board, and then the application",
                  settings->endpoint.address);
    else if (settings->environment)
        say_error("nothing connected to %s", settings->endpoint.address);
    else
        say_error("nothing connected to %s; try --inject -- COMMAND, which turns profiling on. "
                  "Otherwise the application must set m_EnableProfiling and not m_FileOnly in "
                  "m_ProfilingOptions, start after the recorder, and share its network namespace",
                  settings->endpoint.address);
}

/* Arm NN sends its last packets as its runtime is destroyed, and the stream has no end mark. */
static void explain_failure(int status, bool injected)
{
    const int signal_number = signal_of_status(status);
    if (signal_number)
        say_error("the command was ended by signal %d (%s), so the capture may lack its end",
                  signal_number, strsignal(signal_number));
    else
        say_error("the command failed with status %d, so the capture may lack its end", status);
    if (signal_number == SIGABRT && !injected)
        say_error("a likely cause of an abort is BufferExhaustion, which Arm NN throws when its "
                  "own sending thread falls behind; if the command's output names it, pause "
                  "between inferences, or record with --inject");
}

/* Says what is missing, or else what was checked. Returns whether anything counts as lost. */
static bool sum_up(const struct record_settings *settings, const struct record_result *result)
{
    const struct totals *totals = &result->totals;
    if (result->child_status != 0)
        explain_failure(result->child_status, settings->environment != NULL);
    if (result->other_users > 0)
        say("not recorded: %u application%s of other users", result->other_users,
            tld_plural(result->other_users));
    if (totals->discarded > 0)
        say_error("data was lost: %" PRIu64 " application%s had to be discarded; with -o FILE, "
                  "each gets a file of its own",
                  totals->discarded, tld_plural(totals->discarded));
    if (totals->lost)
        say_error("data was lost, as said above");
    else if (totals->probably_lost)
        say_error("packets were probably lost, even if 'tldecode check' finds no gap: a capture "
                  "cannot show a loss at its end");
    if (totals->lost || totals->probably_lost || totals->discarded > 0 || result->interrupts >= 2)
        return true;
    if (result->output_broken || result->child_status != 0)
        return false;
    if (totals->problems > 0 || totals->in_doubt)
        say("all that arrived is written, but see above");
    else
        say("all that arrived is written and passes the checks%s",
            settings->endpoint.tcp ? "; a loss at its very end would not show"
                                   : ", and the socket was never found full");
    return false;
}

/* Returns the exit status. */
static int conclude(const struct record_settings *settings, const struct record_result *result)
{
    if (result->spawn_error)
        return say_cannot_run(settings->command[0], result->spawn_error);
    const bool lost = result->totals.recorded > 0 && sum_up(settings, result);
    if (result->totals.recorded == 0 && !result->output_failed)
        explain_silence(settings, result->other_users);
    if (result->child_status != 0)
        return result->child_status;
    if (result->output_failed || result->totals.recorded == 0)
        return STATUS_TROUBLE;
    return lost ? STATUS_FAILED : STATUS_FINE;
}

static void read_plan(struct plan *plan, tld_arena *names, const struct options *options)
{
    const char *script = option_value(options, OPTION_SCRIPT);
    if (script) {
        tld_bytes text;
        struct error error;
        tld_status status = text_read_file(script, "a script", &text, &error);
        if (status == TLD_OK)
            status = script_parse(&plan->script, (const char *)text.at, script, &error);
        free(text.at);
        must_accept(status, &error);
    }
    plan->selects = (!script || options->given & (TAKES(COUNTERS) | TAKES(PERIOD))) &&
                    !tld_same_text(option_value(options, OPTION_COUNTERS), "none");
    for (struct items item = {0}; next_item(options, OPTION_COUNTERS, &item);)
        MUST_APPEND(plan->counters, must_have(tld_arena_string(names, item.text)));

    const uint64_t period_us =
        option_duration(options, OPTION_PERIOD, "us", SHORTEST_PERIOD_US * UINT64_C(1000)) / 1000;
    if (period_us > UINT32_MAX)
        die("--period can be at most 4294s");
    if (period_us > 0 && period_us < SHORTEST_PERIOD_US)
        say("Arm NN samples at most every 10 ms, and will raise --period to that");
    plan->period_us = (uint32_t)period_us;
}

static struct record_settings settings_from(const struct options *options)
{
    const struct record_settings settings = {
        .endpoint = endpoint_from(options),
        .output = {option_value(options, OPTION_OUTPUT), options->given & TAKES(FORCE),
                   option_value(options, OPTION_SCRIPT)},
        .command = options->operand_count > 0 ? options->operands : NULL,
        .duration_ns = option_duration(options, OPTION_DURATION, "s", UINT64_MAX),
        .notices = stderr_notices,
    };
    if (!settings.output.path)
        die("record needs -o FILE, or -o - for a pipe");
    if (options->given & TAKES(INJECT) && !settings.command)
        die("--inject needs a command to start, after --");
    return settings;
}

static int run(const struct options *options)
{
    struct record_settings settings = settings_from(options);
    tld_arena names = {0};
    read_plan(&settings.plan, &names, options);
    struct injection injection = injection_from(options);
    settings.environment = injection.environment;

    struct record_result result;
    struct error error;
    (void)signal(SIGPIPE, SIG_IGN); /* a closed stderr does not change the exit status */
    hold_messages_if_blocked(true);
    const tld_status status = record(&settings, &result, &error);
    hold_messages_if_blocked(false);
    clear_status();
    tld_arena_free(&names);
    free(settings.plan.counters.at);
    script_free(&settings.plan.script);
    must_accept(status, &error);
    if (!result.spawn_error && !result.output_failed)
        injection_explain(&injection, result.totals.recorded > 0, &settings.notices);
    const int exit_status = conclude(&settings, &result);
    injection_free(&injection);
    return exit_status;
}

const struct command record_command = {
    .name = "record",
    .operands = "-o FILE [-- COMMAND...]",
    .summary = "Record from a running Arm NN application",
    .least_operands = 0,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | ENDPOINT_OPTIONS | TAKES(COUNTERS) | TAKES(PERIOD) | TAKES(SCRIPT) |
               TAKES(DURATION) | TAKES(FORCE) | TAKES(INJECT),
    .run = run,
};
