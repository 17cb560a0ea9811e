/*
 * How events travel. A thread writes them into its own lane with no lock. A full batch goes into
 * the collector's queue, and the collector's writer replays it to the recorder.
 *
 * One lock guards everything that threads share. It is taken about once in a thousand events, and
 * having only one keeps a thread's exit, a close and a fork from racing each other.
 */
#ifndef TLD_TRACE_HUB_H
#define TLD_TRACE_HUB_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <tldecode/trace.h>

#include "trace/replay.h"

enum {
    TLD_BATCH_SIZE = 64 << 10,
    TLD_MOST_QUEUED = 512, /* batches */
    TLD_FIRST_SERIAL = 2,  /* 0 and 1 are states of tld_trace_state */
};

typedef struct tld_batch {
    struct tld_batch *next;
    tld_strand *strand;
    size_t from, end;   /* what is to be replayed */
    uint64_t exit_time; /* of its thread, if this is the thread's last batch */
    alignas(tld_record) unsigned char data[];
} tld_batch;

/* One thread's way into one collector. The thread owns it, and it can outlive the collector. */
typedef struct tld_lane {
    unsigned serial; /* its collector's */
    uint32_t depth;
    uint64_t next_usage;
    tld_batch *batch;
    atomic_size_t used; /* what lies below this in the batch is whole, and may be read by others */
    struct tld_lane *next_of_thread;

    /* Under the lock. */
    tld_collector *collector; /* NULL once that is closed */
    struct tld_lane *next, **link;
} tld_lane;

struct tld_collector {
    unsigned serial; /* never reused, where an address can be */
    unsigned flags;
    tld_replay replay; /* the writer's own */

    /* Under the lock. */
    tld_collector *next;
    tld_lane *lanes;
    tld_batch *first, *last;
    size_t queued;
    uint64_t dropped;
    uint64_t next_usage;
    uint64_t faults;
    uint64_t close_time; /* not 0 once it is closing */
    tld_strand *ended;   /* those of the threads that were still running then */
    bool has_writer;
    bool finished;
};

struct tld_hub {
    pthread_mutex_t lock;
    pthread_cond_t work;     /* for writers */
    pthread_cond_t progress; /* from writers */
    tld_collector *open;
    tld_collector *inherited; /* by a child of fork(), only so that leak checkers find them held */
    unsigned next_serial;
};

extern struct tld_hub tld_hub;

/* These keep errno, and put off a cancellation, since the traced program expects neither. */
typedef struct tld_held {
    int error;
    int cancel_state;
} tld_held;

tld_held tld_hub_lock(void);
void tld_hub_unlock(tld_held held);

/* Registers, once, the handlers that keep a child of fork() away from its parent's collectors. */
void tld_hub_watch_forks(void);

/* An empty batch with room for `size` bytes; NULL without memory. */
tld_batch *tld_new_batch(tld_strand *strand, size_t size);

/* The rest are called with the lock held. */

/* The open collector with that serial, or NULL. */
tld_collector *tld_hub_find(unsigned serial);

/* Queues a batch, and starts a writer if there is none. */
void tld_enqueue(tld_collector *collector, tld_batch *batch);

/* Queues a copy of what is new in each lane, while their threads write on. */
void tld_harvest(tld_collector *collector);

/* Makes sure that a writer runs. False if no thread can be had. */
bool tld_start_writer(tld_collector *collector);

/* Does a closing collector's writing on this thread. The lock is let go while it replays. */
void tld_write_queue_here(tld_collector *collector);

#endif
