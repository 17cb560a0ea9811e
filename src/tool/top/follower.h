/* Reads a pipe, or a file as it grows, and gives its streams to a monitor. */
#ifndef TLD_TOP_FOLLOWER_H
#define TLD_TOP_FOLLOWER_H

#include "top/monitor.h"

/* Starts with the fields from `filter` to `user` set, and the rest zero. */
struct follower {
    struct source source; /* first, so that its functions can cast it back */
    struct traffic_filter filter;
    bool endless; /* if not, a file is over once it has not grown for a whole window */
    /* Returns when `fd` is readable or, for -1, after a moment. False ends the reading. */
    bool (*wait)(void *user, int fd);
    void *user;

    const char *name;
    int fd;
    bool regular;
    bool named_pipe;
    uint64_t position;
    uint64_t backlog; /* the size of a file when it was opened */
    struct feed feed;
};

/* "-" is standard input. Error: E_REFUSED. */
tld_status follower_open(struct follower *follower, const char *path, struct error *error);

/* Whether it has yet to reach what was the end of the file, so that its figures are long past. */
bool follower_is_behind(const struct follower *follower);

/* Reads to the end, and closes. Damage is no failure. Errors: E_REFUSED; TLD_E_MEMORY. */
tld_status follower_run(struct follower *follower, struct monitor *monitor, struct error *error);

#endif
