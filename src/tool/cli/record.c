/* tldecode record: takes the place of Arm's gatord, and saves what applications send. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "input/text.h"
#include "record/recorder.h"

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    SHORTEST_PERIOD_US = 10000
};

static void show_totals(const struct totals *totals, bool stopping)
{
    if (totals->recorded == 0)
        show_status("waiting for an application");
    else
        show_status("%s: %" PRIu64 " bytes, %" PRIu64 " inference%s",
                    stopping ? "recorded" : "recording", totals->bytes, totals->inferences,
                    tld_plural(totals->inferences));
}

static void say_summary(const char *name, const struct session *session)
{
    const struct watch *watch = &session->watch;
    say("%s: %" PRIu64 " bytes and %" PRIu64 " inference%s from %s (pid %u)", name, session->bytes,
        watch->finished, tld_plural(watch->finished), session->control.process,
        (unsigned)session->control.pid);
    if (watch->losses > 0)
        say_error("%s: data was lost in %" PRIu64 " place%s, first at %s", name, watch->losses,
                  tld_plural(watch->losses), watch->first_loss);
    if (session->parsed != TLD_OK)
        say_error("%s: saved as it came, but could not be followed: %s", name,
                  tld_status_text(session->parsed));
}

static void say_stopping(const struct record_result *result, uint64_t connected)
{
    if (connected > 0)
        say("recording is off; staying until the application leaves, since it would abort without "
            "us (%s to leave now)",
            result->interrupts ? "Ctrl-C again" : "Ctrl-C twice");
    else if (result->interrupts)
        say("recording is off; finishing the output%s (Ctrl-C again to leave now)",
            result->child ? " and waiting for the command" : "");
}

static void say_notice(void *user, const struct notice *notice)
{
    const struct record_result *result = user;
    const char *name = notice->name;
    switch (notice->kind) {
    case NOTICE_PROGRESS:
        show_totals(&result->totals, result->stopping);
        break;
    case NOTICE_OTHER_USER:
        say_error("an application of another user (uid %" PRIu64 ") connected; its data is "
                  "discarded, unless --any-user",
                  notice->number);
        break;
    case NOTICE_COMMAND_DROPPED:
        say("pid %" PRIu64 " is not reading its commands; one was dropped", notice->number);
        break;
    case NOTICE_UNKNOWN_COUNTER:
        say_error("unknown counter '%s'; the application has %s", name, notice->detail);
        break;
    case NOTICE_PIPE_BUSY:
        say_error(
            "another application connected, but %s holds one at a time; its data is discarded",
            name);
        break;
    case NOTICE_WRITE_FAILED:
        say_error("cannot write %s: %s", name, strerror(notice->error));
        break;
    case NOTICE_OVERFLOW:
        if (notice->error == ENOMEM)
            say_error("%s: out of memory, so the rest of this run is lost", name);
        else
            say_error("%s is %d MiB behind, so the rest of this run is lost", name,
                      SPOOL_LIMIT >> 20);
        break;
    case NOTICE_FINISHED:
        say_summary(name, notice->session);
        break;
    case NOTICE_STOPPING:
        say_stopping(result, notice->number);
        break;
    case NOTICE_ABANDONING:
        say_error("warning: leaving at once; an application that is still connected may abort");
        break;
    case NOTICE_UNWRITTEN:
        say_error("the output is not taking data, so the end of the recording is lost");
        break;
    }
}

static void explain_silence(const struct record_settings *settings, unsigned other_users)
{
    if (other_users > 0)
        say_error("nothing was recorded: only other users' applications connected; --any-user "
                  "records them");
    else if (settings->tcp)
        say_error("nothing connected to %s; start the relay on the board, and then the application",
                  settings->address);
    else
        say_error("nothing connected to %s; the application must set m_EnableProfiling and not "
                  "m_FileOnly in m_ProfilingOptions, start after the recorder, and share its "
                  "network namespace",
                  settings->address);
}

/* Returns the exit status. */
static int conclude(const struct record_settings *settings, const struct record_result *result)
{
    if (result->spawn_error) {
        say_error("cannot run %s: %s", settings->command[0], strerror(result->spawn_error));
        return result->spawn_error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    }
    const bool whole = result->interrupts < 2 && !result->totals.lost;
    if (result->totals.recorded > 0 && whole && !result->output_broken)
        say("all written, nothing lost");
    if (result->totals.recorded == 0 && !result->output_failed)
        explain_silence(settings, result->other_users);
    if (result->child_status != 0)
        return result->child_status;
    if (result->output_failed || result->totals.recorded == 0)
        return STATUS_TROUBLE;
    return whole ? STATUS_FINE : STATUS_FAILED;
}

static void read_plan(struct plan *plan, tld_arena *names, const struct options *options)
{
    const char *script = option_value(options, OPTION_SCRIPT);
    if (script) {
        tld_bytes text;
        struct error error;
        tld_status status = text_read_file(script, &text, &error);
        if (status == TLD_OK)
            status = script_parse(&plan->script, (const char *)text.at, script, &error);
        free(text.at);
        must_accept(status, &error);
    }
    plan->selects = (!script || options->given & (TAKES(COUNTERS) | TAKES(PERIOD))) &&
                    !tld_same_text(option_value(options, OPTION_COUNTERS), "none");
    for (struct items item = {0}; next_item(options, OPTION_COUNTERS, &item);)
        must_succeed(TLD_APPEND(plan->counters, must_have(tld_arena_string(names, item.text))));

    const uint64_t period_us =
        option_duration(options, OPTION_PERIOD, "us", SHORTEST_PERIOD_US * UINT64_C(1000)) / 1000;
    if (period_us > UINT32_MAX)
        die("--period can be at most 4294s");
    if (period_us > 0 && period_us < SHORTEST_PERIOD_US)
        say("Arm NN samples at most every 10 ms, and will raise --period to that");
    plan->period_us = (uint32_t)period_us;
}

static int run(const struct options *options)
{
    const char *port = option_value(options, OPTION_LISTEN);
    const char *name = option_value(options, OPTION_SOCKET);
    struct record_result result;
    struct record_settings settings = {
        .address = port ? port : name,
        .tcp = port != NULL,
        .any_user = options->given & TAKES(ANY_USER),
        .output = {option_value(options, OPTION_OUTPUT), options->given & TAKES(FORCE),
                   option_value(options, OPTION_SCRIPT)},
        .command = options->operand_count > 0 ? options->operands : NULL,
        .duration_ns = option_duration(options, OPTION_DURATION, "s", UINT64_MAX),
        .notices = {say_notice, &result},
    };
    if (!settings.output.path)
        die("record needs -o FILE, or -o - for a pipe");
    if (!settings.address)
        settings.address = "gatord_namespace";
    if (port)
        refuse_options(options, TAKES(SOCKET), "--listen");
    tld_arena names = {0};
    read_plan(&settings.plan, &names, options);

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
    return conclude(&settings, &result);
}

const struct command record_command = {
    .name = "record",
    .operands = "-o FILE [-- COMMAND...]",
    .summary = "Record from a running Arm NN application",
    .least_operands = 0,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | TAKES(SOCKET) | TAKES(LISTEN) | TAKES(ANY_USER) | TAKES(COUNTERS) |
               TAKES(PERIOD) | TAKES(SCRIPT) | TAKES(DURATION) | TAKES(FORCE),
    .run = run,
};
