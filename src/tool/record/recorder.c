#include "record/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "common/clock.h"
#include "record/child.h"
#include "record/listener.h"

/* How often the writers are looked at, and the live line drawn. */
#define TICK (50 * TLD_MILLISECOND)
#define STATUS_INTERVAL (200 * TLD_MILLISECOND)

enum {
    WAIT_SIGNALS,
    WAIT_LISTENER,
    WAIT_SESSIONS
};

int recorder_catch_signals(void)
{
    sigset_t caught;
    struct sigaction hangup;
    sigemptyset(&caught);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    sigaddset(&caught, SIGCHLD);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&caught, SIGHUP);
    /* Dying of a closed pipe would take the application with us. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGCHLD, SIG_DFL);
    const int fd = sigprocmask(SIG_BLOCK, &caught, NULL) == 0
                       ? signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC)
                       : -1;
    if (fd < 0)
        die("cannot catch signals: %s", strerror(errno));
    return fd;
}

static void take_signals(struct recorder *recorder)
{
    struct signalfd_siginfo caught;
    while (read(recorder->signals, &caught, sizeof caught) == sizeof caught)
        recorder->interrupts += caught.ssi_signo != SIGCHLD;
    if (!recorder->child || !child_has_ended(recorder->child, &recorder->child_status))
        return;
    recorder->child = 0;
    /* The command's last bytes outlive it in the socket, and need time to be read. */
    const uint64_t soon = tld_now_ns() + TLD_SECOND;
    recorder->deadline_ns = TLD_MIN(recorder->deadline_ns, soon);
}

/* An abstract socket has no permissions, so anyone on the machine can connect to it. */
static bool is_trusted(struct recorder *recorder, const struct peer *peer)
{
    if (!peer->is_local || recorder->any_user || peer->uid == 0 || peer->uid == geteuid())
        return true;
    if (recorder->strangers++ == 0)
        say_error("an application of another user (uid %lu) connected; its data is discarded, "
                  "unless --any-user",
                  (unsigned long)peer->uid);
    return false;
}

static void accept_all(struct recorder *recorder)
{
    struct peer peer;
    while (accept_peer(recorder->listener, &peer)) {
        const bool wanted = !recorder->stopping && is_trusted(recorder, &peer);
        must_succeed(
            TLD_APPEND(recorder->sessions, session_new(peer.fd, wanted, &recorder->plan,
                                                       &recorder->files, &recorder->totals)));
    }
    recorder->accept_failed = errno != EAGAIN;
}

static void wait_until(struct recorder *recorder, uint64_t due, uint64_t now)
{
    must_succeed(TLD_RESERVE(recorder->waits, WAIT_SESSIONS + recorder->sessions.count));
    struct pollfd *waits = recorder->waits.at;
    waits[WAIT_SIGNALS] = (struct pollfd){recorder->signals, POLLIN, 0};
    waits[WAIT_LISTENER] =
        (struct pollfd){recorder->accept_failed ? -1 : recorder->listener, POLLIN, 0};
    for (size_t i = 0; i < recorder->sessions.count; i++)
        waits[WAIT_SESSIONS + i] = (struct pollfd){recorder->sessions.at[i]->control.fd, POLLIN, 0};
    recorder->accept_failed = false;
    const struct timespec timeout = {0, due > now ? (long)TLD_MIN(due - now, TICK) : 0};
    (void)ppoll(waits, WAIT_SESSIONS + recorder->sessions.count, &timeout, NULL);
}

static void read_sessions(struct recorder *recorder)
{
    size_t kept = 0;
    for (size_t i = 0; i < recorder->sessions.count; i++) {
        struct session *session = recorder->sessions.at[i];
        const bool ready = recorder->waits.at[WAIT_SESSIONS + i].revents != 0;
        if (!ready || session_read(session))
            recorder->sessions.at[kept++] = session;
        else
            session_free(session);
    }
    recorder->sessions.count = kept;
}

static void stop(struct recorder *recorder, uint64_t now)
{
    recorder->stopping = true;
    for (size_t i = 0; i < recorder->sessions.count; i++)
        session_stop(recorder->sessions.at[i], now);
    if (recorder->sessions.count > 0)
        say("recording is off; staying until the application leaves, since it would abort without "
            "us (%s to leave now)",
            recorder->interrupts ? "Ctrl-C again" : "Ctrl-C twice");
    else if (recorder->interrupts)
        say("recording is off; finishing the output%s (Ctrl-C again to leave now)",
            recorder->child ? " and waiting for the command" : "");
}

static void show_progress(struct recorder *recorder, uint64_t now)
{
    const struct totals *totals = &recorder->totals;
    if (now < recorder->next_status_ns)
        return;
    recorder->next_status_ns = now + STATUS_INTERVAL;
    if (totals->recorded == 0)
        show_status("waiting for an application");
    else
        show_status("%s: %" PRIu64 " bytes, %" PRIu64 " inference%s",
                    recorder->stopping ? "recorded" : "recording", totals->bytes,
                    totals->inferences, tld_plural(totals->inferences));
}

static uint64_t tend_sessions(const struct recorder *recorder, uint64_t now)
{
    uint64_t due = recorder->stopping ? UINT64_MAX : recorder->deadline_ns;
    for (size_t i = 0; i < recorder->sessions.count; i++) {
        const uint64_t next = session_tend(recorder->sessions.at[i], now);
        due = TLD_MIN(due, next);
    }
    return due;
}

/* Leaves without waiting for anyone, but for a moment in which the writers can catch up. */
static void abandon(struct recorder *recorder)
{
    for (size_t i = 0; i < recorder->sessions.count; i++)
        session_finish(recorder->sessions.at[i]);
    say_error("warning: leaving at once; an application that is still connected may abort");
    for (const uint64_t end = tld_now_ns() + TLD_SECOND / 2;
         !destinations_tend(&recorder->files, true) && tld_now_ns() < end;)
        (void)poll(NULL, 0, 1);
    if (!destinations_tend(&recorder->files, true))
        say_error("the output is not taking data, so the end of the recording is lost");
}

static bool is_time_to_stop(const struct recorder *recorder, uint64_t now)
{
    const bool command_over =
        recorder->has_command && !recorder->child && recorder->sessions.count == 0;
    return command_over || recorder->interrupts || recorder->files.broken ||
           now >= recorder->deadline_ns;
}

static void take_events(struct recorder *recorder)
{
    const bool signalled = recorder->waits.at[WAIT_SIGNALS].revents != 0;
    read_sessions(recorder);
    if (signalled)
        take_signals(recorder);
    /* A command that has just ended may have connected first. */
    if (signalled || recorder->waits.at[WAIT_LISTENER].revents)
        accept_all(recorder);
}

bool recorder_run(struct recorder *recorder)
{
    while (recorder->interrupts < 2) {
        const uint64_t now = tld_now_ns();
        if (!recorder->stopping && is_time_to_stop(recorder, now))
            stop(recorder, now);
        const uint64_t due = tend_sessions(recorder, now);
        const bool written = destinations_tend(&recorder->files, recorder->stopping);
        if (recorder->stopping && written && !recorder->child && recorder->sessions.count == 0)
            return true;
        show_progress(recorder, now);
        wait_until(recorder, due, now);
        take_events(recorder);
    }
    abandon(recorder);
    return false;
}
