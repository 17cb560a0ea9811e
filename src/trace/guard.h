/*
 * Shields a stretch of the tracer from the program that it runs in. A signal handler may call
 * exit(), which completes the trace, so none may run while a lock is held or a step is half done.
 */
#ifndef TLD_TRACE_GUARD_H
#define TLD_TRACE_GUARD_H

#include <signal.h>

/* What the thread had before. */
typedef struct tld_guard {
    int error;
    int cancel_state;
    sigset_t mask;
} tld_guard;

/* For a brief stretch: defers every signal, and cancellation. */
void tld_guard_enter(tld_guard *guard);

/*
 * For one that may block, as on a pipe: lets through again the signals that have no handler, so
 * that the program can be killed. SIGPIPE and SIGXFSZ, which our own writes raise, stay deferred.
 */
void tld_guard_relax(const tld_guard *guard);

/* After a failed write, takes back the SIGPIPE or SIGXFSZ that it left pending. */
void tld_discard_write_signal(void);

/* Restores all that was saved, including errno. */
void tld_guard_leave(const tld_guard *guard);

#endif
