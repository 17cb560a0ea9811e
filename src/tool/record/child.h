/* The command that is run under the recorder. */
#ifndef TLD_RECORD_CHILD_H
#define TLD_RECORD_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* A shell adds this to the number of the signal that ended a command. */
#define SIGNALLED 128

/*
 * Starts it with no signal blocked, and SIGPIPE and SIGXFSZ as usual. A NULL `environment` is our
 * own. Returns 0 or an errno.
 */
int child_start(pid_t *child, char *const *arguments, char *const *environment,
                bool stdout_to_stderr);

/* If it has ended, stores its status as a shell would give it. */
bool child_has_ended(pid_t child, int *status);

/* The signal that such a status stands for, or 0. */
int signal_of_status(int status);

#endif
