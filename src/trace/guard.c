#include "trace/guard.h"

#include <stdbool.h>
#include <time.h>

#include "trace/libc.h"

void tld_guard_enter(tld_guard *guard)
{
    sigset_t all;
    sigfillset(&all);
    guard->error = errno;
    pthread_sigmask(SIG_SETMASK, &all, &guard->mask);
    guard->cancel_state = tld_disable_cancellation();
}

static void add_write_signals(sigset_t *set)
{
    sigaddset(set, SIGPIPE);
    sigaddset(set, SIGXFSZ);
}

static bool has_handler(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

void tld_guard_relax(const tld_guard *guard)
{
    sigset_t deferred = guard->mask;
    add_write_signals(&deferred);
    for (int number = 1; number < NSIG; number++)
        if (has_handler(number))
            sigaddset(&deferred, number);
    pthread_sigmask(SIG_SETMASK, &deferred, NULL);
}

void tld_discard_write_signal(void)
{
    const int error = errno;
    sigset_t raised;
    sigemptyset(&raised);
    add_write_signals(&raised);
    (void)sigtimedwait(&raised, NULL, &(struct timespec){0});
    errno = error;
}

void tld_guard_leave(const tld_guard *guard)
{
    tld_restore_cancellation(guard->cancel_state);
    pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
    errno = guard->error;
}
