/* The command that is run under the recorder. */
#ifndef TLD_RECORD_CHILD_H
#define TLD_RECORD_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* Starts it with no signal blocked, and with our own ignored ones restored. -1 with errno. */
pid_t child_start(char *const *arguments, bool stdout_to_stderr);

/* If it has ended, stores its status as a shell would give it. */
bool child_has_ended(pid_t child, int *status);

#endif
