/* What top handles while it waits for data: the clock, keys, signals and the command. */
#ifndef TLD_CLI_TOP_LOOP_H
#define TLD_CLI_TOP_LOOP_H

#include <sys/types.h>

#include "cli/top_view.h"
#include "top/follower.h"

/* The caller sets the fields down to `command_output`, opens the view, and zeroes the rest. */
struct top {
    struct monitor monitor;
    uint64_t interval;
    const struct follower *follower; /* or NULL */
    const char *source;              /* what is being waited on: an address, or an input's name */
    int command_output;              /* where the command's output is to be read, or -1 */

    struct top_view view;
    pid_t command;      /* while it runs */
    int command_status; /* as a shell would give it */
    bool quit;          /* the user has seen enough */
    int leaving;        /* the signal on which not even the command is waited for, or 0 */

    struct snapshot snapshot;
    int signals;
    unsigned interrupts;
    bool showing;
    bool awaits_figures; /* the picture has none */
    uint64_t next_update;
};

/* Catches signals and, if the view is drawn in place, takes the terminal. */
void top_begin(struct top *top);

/* Waits for a moment, or until `fd` is readable, and says whether it is. `fd` may be -1. */
bool top_poll(struct top *top, int fd);

/* Gives the terminal back and, if it `prints`, leaves the last figures on it. */
void top_end(struct top *top, bool prints);

/* Passes on what is left of the command's output, and frees all. */
void top_free(struct top *top);

#endif
