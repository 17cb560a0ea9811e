/*
 * What one application did in its last few seconds, by its own clock. Time is cut into slices that
 * keep only sums, so memory depends on neither the length of a run nor its speed.
 */
#ifndef TLD_TOP_WINDOW_H
#define TLD_TOP_WINDOW_H

#include <tldecode/profile.h>

#include "base/array.h"
#include "base/map.h"

enum {
    SLICES = 20
};

enum tally_kind {
    TALLY_LATENCY, /* its `item` is a bucket of the histogram */
    TALLY_ASYNCHRONOUS,
    TALLY_FAILED,
    TALLY_UNFINISHED,
    TALLY_UNATTRIBUTED,
    TALLY_LAYER /* its `item` is the layer's id */
};

/* The durations of one kind of thing in one network. */
struct tally {
    tld_id network;
    enum tally_kind kind;
    uint32_t item;
    uint64_t count;
    uint64_t total;
    uint64_t min;
    uint64_t max;
};

typedef TLD_ARRAY(struct tally) tally_list;

/* What a stretch of time may be short of. */
enum flaw {
    FLAW_LOSS = 1 << 0,        /* packets were lost or damaged */
    FLAW_FULL_SOCKET = 1 << 1, /* they may have been */
    FLAW_NO_ROOM = 1 << 2      /* something could not be tallied */
};

struct slice {
    uint64_t number; /* its start, in lengths of a slice */
    unsigned flaws;
    tally_list tallies;
    tld_map places; /* of the tallies, plus one */
};

/* Starts with its first two fields set, and the rest zero. */
struct window {
    uint64_t length; /* in ns; at least SLICES */
    size_t *room;    /* how many more tallies there may be; windows can share it */
    bool started;
    uint64_t earliest;     /* the start of the first work */
    uint64_t latest;       /* the end of the last */
    unsigned recent_flaws; /* since then */
    unsigned stale_batches;
    struct slice slices[SLICES];
};

/*
 * Adds the inferences and spans that a profile's watcher is shown. An inference counts at the
 * moment that it ends, with all its spans. Error: TLD_E_MEMORY.
 */
tld_status window_add(struct window *window, const tld_profile *profile);

/* Marks the time from the latest work to the next. */
void window_mark(struct window *window, enum flaw flaw);

struct window_sum {
    uint64_t start;
    uint64_t end;
    unsigned flaws;
    tally_list tallies; /* by network, kind and item; the caller frees them */
};

/*
 * Sums up the window that ends `idle` ns after the latest work. It starts with a slice, or with the
 * first work if that is later. Error: TLD_E_MEMORY.
 */
tld_status window_sum_up(const struct window *window, uint64_t idle, struct window_sum *sum);

/* Leaves it empty. */
void window_clear(struct window *window);

#endif
