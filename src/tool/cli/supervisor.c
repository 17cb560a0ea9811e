#include "cli/supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "base/signals.h"
#include "cli/diagnostics.h"
#include "common/clock.h"

#define GRACE (2 * TLD_SECOND) /* for a process to end, once it has had a signal */
#define POLL_MS 5

/* What the recorder's process leaves for ours, in memory that the two share. */
static struct report {
    struct recording recording;
    tld_status status;
    struct error error;
} * report;

static struct {
    sigset_t awaited; /* the fatal signals, and SIGCHLD */
    sigset_t before;
    void (*clean_up)(void);
} supervision;

void supervision_start(void (*clean_up)(void))
{
    static const int fatal_signals[] = {FATAL_SIGNALS};
    report = mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    /* The command's orphans become our children, so that we see them end. */
    if (report == MAP_FAILED || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        die("cannot supervise the commands: %s", strerror(errno));
    supervision.clean_up = clean_up;
    sigemptyset(&supervision.awaited);
    for (size_t i = 0; i < TLD_COUNT(fatal_signals); i++)
        if (!signal_is_ignored(fatal_signals[i]))
            sigaddset(&supervision.awaited, fatal_signals[i]);
    (void)signal(SIGCHLD, SIG_DFL); /* if it were ignored, it would never come */
    sigaddset(&supervision.awaited, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &supervision.awaited, &supervision.before);
}

void supervision_end(void)
{
    (void)munmap(report, sizeof *report);
    supervision.clean_up();
    pthread_sigmask(SIG_SETMASK, &supervision.before, NULL);
}

TLD_PRINTF(1, 2) static void ignore(const char *format, ...)
{
    (void)format;
}

TLD_PRINTF(1, 2) static void keep_first(const char *format, ...)
{
    struct error *trouble = &report->recording.trouble;
    if (!*trouble->message)
        TLD_FORMAT_INTO(trouble->message, sizeof trouble->message, format);
}

static void kill_own_group(int number)
{
    (void)number;
    (void)kill(0, SIGKILL);
}

/* If the supervisor is killed outright, the recorder and the command follow it. */
static bool detach(void)
{
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && setsid() >= 0 &&
           signal(SIGRTMIN, kill_own_group) != SIG_ERR && prctl(PR_SET_PDEATHSIG, SIGRTMIN) == 0;
}

/*
 * Returns whether the session has any process but this; a `number` of 0 only asks that. A process
 * group would be simpler to signal, but timeout(1) and its like leave theirs.
 */
static bool signal_session(pid_t session, int number)
{
    bool any = false;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        uint64_t pid;
        if (!tld_parse_number(entry->d_name, &pid) || (pid_t)pid == getpid())
            continue;
        /* The leader counts even if it has only just been forked, and has yet to detach. */
        if ((pid_t)pid == session || getsid((pid_t)pid) == session)
            any |= kill((pid_t)pid, number) == 0;
    }
    if (processes)
        (void)closedir(processes);
    return any;
}

static bool empties_in_time(pid_t session, int number)
{
    for (const uint64_t end = tld_now_ns() + GRACE; tld_now_ns() < end;) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        if (!signal_session(session, number))
            return true;
        (void)poll(NULL, 0, POLL_MS);
    }
    return false;
}

static void end_session(pid_t session)
{
    if (signal_session(session, SIGTERM) && !empties_in_time(session, 0))
        (void)empties_in_time(session, SIGKILL);
}

static void end_own_session(void)
{
    end_session(getpid());
}

static _Noreturn void be_recorder(struct record_settings *settings)
{
    settings->notices = (struct notice_sink){ignore, ignore, keep_first};
    settings->end_applications = end_own_session;
    report->status = detach()
                         ? record(settings, &report->recording.result, &report->error)
                         : error_set(&report->error, "cannot start a session: %s", strerror(errno));
    _exit(0);
}

static _Noreturn void end_by_signal(int number)
{
    (void)raise(number);
    supervision_end();
    die("interrupted"); /* the signal was blocked when we were started */
}

/*
 * Returns the signal that cut the wait short, or 0 once the recorder has ended with `status`.
 * Orphans are reaped meanwhile, or they would seem to be running still.
 */
static int wait_for(pid_t recorder, int *status)
{
    for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) >= 0 && ended != recorder;) {
        const int number = ended ? 0 : sigwaitinfo(&supervision.awaited, NULL);
        if (number > 0 && number != SIGCHLD)
            return number;
    }
    return 0;
}

struct recording record_supervised(struct record_settings settings)
{
    *report = (struct report){0};
    const pid_t recorder = fork();
    if (recorder < 0)
        die("cannot start the recorder: %s", strerror(errno));
    if (recorder == 0)
        be_recorder(&settings);

    int status = 0;
    const int interrupt = wait_for(recorder, &status);
    end_session(recorder);
    if (interrupt)
        end_by_signal(interrupt);
    report->recording.result.interrupts += WIFSIGNALED(status);
    must_accept(report->status, &report->error);
    return report->recording;
}
