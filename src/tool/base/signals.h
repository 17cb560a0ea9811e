/* What the modules that catch signals have in common. */
#ifndef TLD_BASE_SIGNALS_H
#define TLD_BASE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

/* The signals that are sent to end a program, which should tidy up first. */
#define FATAL_SIGNALS SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU

/* To catch one that is ignored, as SIGHUP is under nohup, would undo what the user asked for. */
static inline bool signal_is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

#endif
