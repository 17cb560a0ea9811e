#include "record/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/signals.h"
#include "common/clock.h"
#include "record/child.h"

#define LONGEST_WAIT (50 * TLD_MILLISECOND)
#define PROGRESS_INTERVAL (200 * TLD_MILLISECOND)

enum {
    WAIT_SIGNALS,
    WAIT_LISTENER,
    WAIT_SESSIONS
};

struct recorder {
    const struct record_settings *settings;
    struct record_result *result;
    int listener;
    int signals;
    struct destinations files;
    struct write_costs costs;
    pid_t child; /* the command, while it runs */
    bool stopping;
    uint64_t deadline_ns;
    uint64_t next_progress_ns;
    bool accept_failed; /* for want of descriptors or memory: skip the listener for one wait */
    TLD_ARRAY(struct session *) sessions;
    TLD_ARRAY(struct pollfd) waits;
};

static void take_signals(struct recorder *recorder)
{
    struct record_result *result = recorder->result;
    struct signalfd_siginfo caught;
    while (read(recorder->signals, &caught, sizeof caught) == sizeof caught)
        result->interrupts += caught.ssi_signo != SIGCHLD && caught.ssi_signo != SIGPIPE;
    if (!recorder->child || !child_has_ended(recorder->child, &result->child_status))
        return;
    recorder->child = 0;
    /* The command's last bytes may still be in the socket, and need time to be read. */
    const uint64_t soon = tld_now_ns() + TLD_SECOND;
    recorder->deadline_ns = TLD_MIN(recorder->deadline_ns, soon);
}

static bool is_trusted(const struct recorder *recorder, uid_t uid)
{
    const struct record_settings *settings = recorder->settings;
    if (endpoint_admits(&settings->endpoint, uid))
        return true;
    if (recorder->result->other_users++ == 0)
        settings->notices.trouble("an application of another user (uid %u) connected; its data is "
                                  "discarded, unless --any-user",
                                  (unsigned)uid);
    return false;
}

/* Allocates first: an application can wait to be accepted, but aborts if it is then dropped. */
static bool accept_one(struct recorder *recorder)
{
    const size_t count = recorder->sessions.count + 1;
    const bool has_room = TLD_RESERVE(recorder->sessions, count) &&
                          TLD_RESERVE(recorder->waits, WAIT_SESSIONS + count);
    struct session *session = has_room ? malloc(sizeof *session) : NULL;
    uid_t uid;
    const int fd = session ? accept_peer(recorder->listener, &uid) : -1;
    if (fd < 0) {
        recorder->accept_failed = !session || errno != EAGAIN;
        free(session);
        return false;
    }
    *session = (struct session){
        .control = {fd, &recorder->settings->plan, recorder->settings->notices},
        .files = &recorder->files,
        .totals = &recorder->result->totals,
        .wanted = !recorder->stopping && is_trusted(recorder, uid),
        .backlog = {&recorder->costs},
        .relayed = recorder->settings->endpoint.tcp,
    };
    recorder->sessions.at[recorder->sessions.count++] = session;
    return true;
}

static void wait_until(struct recorder *recorder, uint64_t due, uint64_t now)
{
    struct pollfd *waits = recorder->waits.at;
    waits[WAIT_SIGNALS] = (struct pollfd){recorder->signals, POLLIN, 0};
    waits[WAIT_LISTENER] =
        (struct pollfd){recorder->accept_failed ? -1 : recorder->listener, POLLIN, 0};
    for (size_t i = 0; i < recorder->sessions.count; i++)
        waits[WAIT_SESSIONS + i] = (struct pollfd){recorder->sessions.at[i]->control.fd, POLLIN, 0};
    recorder->accept_failed = false;
    const struct timespec timeout = {0, due > now ? (long)TLD_MIN(due - now, LONGEST_WAIT) : 0};
    (void)ppoll(waits, WAIT_SESSIONS + recorder->sessions.count, &timeout, NULL);
}

/* Each socket was last read, or seen empty, at `since`, or later. */
static void take_events(struct recorder *recorder, uint64_t since)
{
    const struct pollfd *waits = recorder->waits.at;
    for (size_t i = 0; i < recorder->sessions.count; i++)
        if (waits[WAIT_SESSIONS + i].revents)
            session_read(recorder->sessions.at[i], since);
    if (waits[WAIT_SIGNALS].revents)
        take_signals(recorder);
    /* A command that has just ended may have connected first. */
    if (waits[WAIT_SIGNALS].revents || waits[WAIT_LISTENER].revents)
        while (accept_one(recorder))
            continue;
}

static bool has_applications(const struct recorder *recorder)
{
    for (size_t i = 0; i < recorder->sessions.count; i++)
        if (session_is_connected(recorder->sessions.at[i]))
            return true;
    return false;
}

static void stop_if_due(struct recorder *recorder, uint64_t now)
{
    const struct notice_sink *notices = &recorder->settings->notices;
    const unsigned interrupts = recorder->result->interrupts;
    const bool command_over =
        recorder->settings->command && !recorder->child && !has_applications(recorder);
    const bool due =
        command_over || interrupts || recorder->files.broken || now >= recorder->deadline_ns;
    if (recorder->stopping || !due)
        return;
    recorder->stopping = true;
    for (size_t i = 0; i < recorder->sessions.count; i++)
        session_stop(recorder->sessions.at[i], now);
    if (has_applications(recorder))
        notices->news("recording is off; staying until the application leaves, since it would "
                      "abort without us (%s to leave now)",
                      interrupts ? "Ctrl-C again" : "Ctrl-C twice");
    else if (interrupts)
        notices->news("recording is off; finishing the output%s (Ctrl-C again to leave now)",
                      recorder->child ? " and waiting for the command" : "");
}

/* Frees those that are over, and returns when something is next due. */
static uint64_t update_sessions(struct recorder *recorder, uint64_t now)
{
    uint64_t due = recorder->stopping ? UINT64_MAX : recorder->deadline_ns;
    size_t kept = 0;
    for (size_t i = 0; i < recorder->sessions.count; i++) {
        struct session *session = recorder->sessions.at[i];
        const uint64_t next = session_update(session, now);
        due = TLD_MIN(due, next);
        if (!session_is_connected(session) && session_is_summed_up(session))
            session_free(session);
        else
            recorder->sessions.at[kept++] = session;
    }
    recorder->sessions.count = kept;
    return due;
}

static void drop_applications(struct recorder *recorder)
{
    for (size_t i = 0; i < recorder->sessions.count; i++)
        session_free(recorder->sessions.at[i]);
    recorder->sessions.count = 0;
}

/* Once the command has ended and all is written: whether there is nobody left to wait for. */
static bool end_remaining_applications(struct recorder *recorder)
{
    if (recorder->sessions.count == 0)
        return true;
    if (!recorder->settings->end_applications)
        return false;
    for (size_t i = 0; i < recorder->sessions.count; i++)
        if (!session_is_summed_up(recorder->sessions.at[i]))
            return false;
    recorder->settings->end_applications();
    drop_applications(recorder);
    return true;
}

/* Gives the output half a second to be written. */
static void abandon(struct recorder *recorder)
{
    drop_applications(recorder);
    recorder->settings->notices.trouble(
        "warning: leaving at once; an application that is still connected may abort");
    for (const uint64_t end = tld_now_ns() + TLD_SECOND / 2;
         !destinations_update(&recorder->files, true) && tld_now_ns() < end;)
        (void)poll(NULL, 0, 1);
    if (!destinations_update(&recorder->files, true))
        recorder->settings->notices.trouble(
            "the output is not taking data, so the end of the recording is lost");
}

static void show_progress_if_due(struct recorder *recorder, uint64_t now)
{
    const struct notice_sink *notices = &recorder->settings->notices;
    const struct totals *totals = &recorder->result->totals;
    if (now < recorder->next_progress_ns)
        return;
    recorder->next_progress_ns = now + PROGRESS_INTERVAL;
    if (totals->recorded == 0)
        notices->progress("waiting for an application");
    else
        notices->progress("%s: %" PRIu64 " bytes, %" PRIu64 " inference%s",
                          recorder->stopping ? "recorded" : "recording", totals->bytes,
                          totals->inferences, tld_plural(totals->inferences));
}

/* Blocks only in wait_until(), so that no socket goes unread. */
static void run_loop(struct recorder *recorder)
{
    for (uint64_t last_round = tld_now_ns(); recorder->result->interrupts < 2;) {
        const uint64_t now = tld_now_ns();
        stop_if_due(recorder, now);
        const uint64_t due = update_sessions(recorder, now);
        const bool written = destinations_update(&recorder->files, recorder->stopping);
        if (recorder->stopping && written && !recorder->child &&
            end_remaining_applications(recorder))
            return;
        show_progress_if_due(recorder, now);
        wait_until(recorder, due, now);
        take_events(recorder, last_round);
        last_round = now;
    }
    abandon(recorder);
}

static void run(struct recorder *recorder)
{
    char *const *command = recorder->settings->command;
    struct record_result *result = recorder->result;
    const uint64_t duration = recorder->settings->duration_ns;
    recorder->deadline_ns = duration > UINT64_MAX / 2 ? UINT64_MAX : tld_now_ns() + duration;
    if (command)
        result->spawn_error = child_start(
            &recorder->child, command, recorder->settings->environment, recorder->files.is_stream);
    if (result->spawn_error)
        return;
    /* Arm NN drops what we are too slow to read, so raise our priority if we are allowed to. */
    const int niceness = getpriority(PRIO_PROCESS, 0);
    (void)setpriority(PRIO_PROCESS, 0, URGENT_NICENESS);
    run_loop(recorder);
    (void)setpriority(PRIO_PROCESS, 0, niceness);
    result->output_broken = recorder->files.broken;
    result->output_failed = recorder->files.failed;
}

/* SIGPIPE is caught too, since dying of a closed pipe would abort the application. */
static tld_status run_catching_signals(struct recorder *recorder, struct error *error)
{
    sigset_t caught;
    sigset_t before;
    sigemptyset(&caught);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGCHLD);
    sigaddset(&caught, SIGPIPE);
    if (!signal_is_ignored(SIGHUP))
        sigaddset(&caught, SIGHUP);
    recorder->signals = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC);
    if (recorder->signals < 0)
        return error_set(error, "cannot catch signals: %s", strerror(errno));
    pthread_sigmask(SIG_BLOCK, &caught, &before);
    run(recorder);
    while (sigtimedwait(&caught, NULL, &(struct timespec){0}) > 0)
        continue; /* one that came too late must not end the program */
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)close(recorder->signals);
    return TLD_OK;
}

static tld_status prepare_and_run(struct recorder *recorder, struct error *error)
{
    if (!TLD_RESERVE(recorder->waits, WAIT_SESSIONS))
        return TLD_E_MEMORY;
    if (!write_costs_open(&recorder->costs))
        return error_set(error, "cannot make a socket: %s", strerror(errno));
    const tld_status status = run_catching_signals(recorder, error);
    write_costs_close(&recorder->costs);
    return status;
}

tld_status record(const struct record_settings *settings, struct record_result *result,
                  struct error *error)
{
    struct recorder recorder = {settings, result};
    *result = (struct record_result){0};
    TLD_TRY(endpoint_listen(&settings->endpoint, &recorder.listener, error));
    tld_status status = destinations_open(&recorder.files, &settings->output, settings->command,
                                          settings->notices, error);
    if (status == TLD_OK)
        status = prepare_and_run(&recorder, error);
    destinations_free(&recorder.files);
    free(recorder.sessions.at);
    free(recorder.waits.at);
    (void)close(recorder.listener);
    return status;
}
