/* The recorder's one loop, which waits for nothing but its sockets, signals and timers. */
#ifndef TLD_RECORD_RECORDER_H
#define TLD_RECORD_RECORDER_H

#include <poll.h>
#include <sys/types.h>

#include "record/session.h"

struct recorder {
    /* Set by the command. */
    int listener;
    int signals;
    pid_t child; /* 0 if there is none, or it has ended */
    bool has_command;
    bool any_user;
    uint64_t deadline_ns;
    struct plan plan;
    struct destinations files;

    /* The result. */
    struct totals totals;
    int child_status;
    unsigned strangers; /* other users' applications, which were not recorded */
    unsigned interrupts;

    bool stopping;
    bool accept_failed; /* as when out of descriptors: the listener then rests for a turn */
    uint64_t next_status_ns;
    TLD_ARRAY(struct session *) sessions;
    TLD_ARRAY(struct pollfd) waits;
};

/* Diverts the signals that the loop handles to a descriptor. Call it before any thread starts. */
int recorder_catch_signals(void);

/* Returns when all is written and everyone has left, or false at a second interrupt. */
bool recorder_run(struct recorder *recorder);

#endif
