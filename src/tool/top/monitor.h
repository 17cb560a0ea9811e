/* Decodes streams as they arrive, and keeps a window on each application that sends one. */
#ifndef TLD_TOP_MONITOR_H
#define TLD_TOP_MONITOR_H

#include "load/loader.h"
#include "top/figures.h"

enum {
    MOST_APPLICATIONS = 16,
    MOST_TALLIES = 100000 /* of all windows; a layer that runs takes one in each slice */
};

enum activity {
    STARTING, /* no work has arrived yet */
    RUNNING,
    IDLE, /* none has for a whole window */
    ENDED /* its figures stay those of its last window */
};

struct application {
    unsigned number; /* from 1, in order of appearance */
    uint32_t pid;    /* or 0 */
    char process[64];
    enum activity activity;
    uint64_t quiet;  /* how long ago its latest work arrived */
    bool has_losses; /* at any time */
    struct figures figures;

    struct feed *feed; /* this and the next are NULL once it has ended */
    struct run *run;
    struct window window;
    uint64_t last_messages; /* when its latest timeline packet arrived, by our clock */
    uint64_t heard;         /* that, as it was when work was last taken in */
    uint64_t missing;       /* GUIDs, as the audit last counted them */
    bool was_shown;         /* since it ended */
};

/* Starts with its first two fields set, and the rest zero. */
struct monitor {
    uint64_t window_length;
    /* Hears of each problem of a stream; may be NULL. */
    void (*on_problem)(void *user, const struct capture *capture,
                       const struct logged_problem *item);
    struct application *applications[MOST_APPLICATIONS];
    size_t count;
    unsigned seen;     /* applications so far */
    unsigned left_out; /* of those, for want of room */
    bool damaged;      /* part of a stream was lost or unreadable */
    bool stopped;      /* set by the caller: the streams' ends are our doing, and no fault */
    size_t room;       /* for more tallies, which the windows share */
};

/* One connection, file or pipe. It must stay where it is. */
struct feed {
    struct monitor *monitor;
    /* May be NULL. Adds the caller's own callbacks to the parser of each stream. */
    tld_status (*attach)(void *user, tld_parser *parser);
    void *user;

    struct receiver receiver; /* takes the bytes */
    uint64_t arrival;         /* of the bytes that it is given, by our clock; the caller sets it */
    bool is_history;          /* a file that is not growing, so that its end is the present */
    bool lacks_networks;      /* inferences have come, of a network that was never described */
    struct request request;
    struct capture capture;
};

/* `feed` has its first three fields set, and the rest zero. `name` must outlast it. */
void feed_open(struct feed *feed, const char *name);

/* Says that the figures of its applications may be short of something. */
void feed_mark(struct feed *feed, enum flaw flaw);

/* Ends its applications, and frees it. Error: TLD_E_MEMORY. */
tld_status feed_close(struct feed *feed);

/*
 * Brings each application's figures up to `now`, and forgets those that ended a window ago, except
 * for the last. It takes longer with each network that has been described, so call it only to show
 * the figures, and never from a callback. Error: TLD_E_MEMORY.
 */
tld_status monitor_update(struct monitor *monitor, uint64_t now);

/* After its feeds are closed. */
void monitor_free(struct monitor *monitor);

#endif
