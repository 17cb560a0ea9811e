/*
 * The open collectors, and the lock for all that threads share. Events travel like this:
 *
 *   thread_buffer.c   a traced thread appends them to a batch of its own, without the lock
 *   queue.c           a full batch joins its collector's queue, which a writer thread empties
 *   replay.c          the writer pairs begins with ends, and calls the recorder
 *
 * The lock is taken about once in a thousand events. Having only one keeps a thread's exit, a close
 * and a fork from racing each other.
 */
#ifndef TLD_TRACE_REGISTRY_H
#define TLD_TRACE_REGISTRY_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <tldecode/trace.h>

#include "trace/libc.h"
#include "trace/replay.h"

enum {
    TLD_BATCH_SIZE = 64 << 10,
    TLD_MOST_QUEUED = 512, /* batches */
    TLD_FIRST_ID = 2,      /* 0 and 1 are states of tld_trace_state */
};

typedef struct tld_batch {
    struct tld_batch *next;
    tld_thread *thread;
    size_t from, end;   /* what is to be replayed */
    uint64_t exit_time; /* of its thread, if this is the thread's last batch */
    alignas(tld_record) unsigned char data[];
} tld_batch;

/* One thread's buffer for one collector. The thread owns it, and it can outlive the collector. */
typedef struct tld_thread_buffer {
    unsigned id; /* its collector's */
    uint32_t depth;
    uint64_t next_usage;
    tld_batch *batch;
    atomic_size_t used; /* bytes of whole records in the batch, which other threads may read */
    struct tld_thread_buffer *next_of_thread;

    /* Under the lock. */
    tld_collector *collector; /* NULL once that is closed */
    struct tld_thread_buffer *next, **link;
} tld_thread_buffer;

struct tld_collector {
    unsigned id; /* unlike its address, never reused */
    unsigned flags;
    tld_replay replay; /* only the writer touches it */

    /* Under the lock. */
    tld_collector *next;
    tld_thread_buffer *buffers;
    tld_batch *first, *last;
    size_t queued;
    uint64_t dropped;
    uint64_t next_usage;
    uint64_t faults;
    uint64_t close_time; /* not 0 once it is closing */
    tld_thread *ended;   /* the threads that were still running at the close */
    bool has_writer;
    bool finished;
};

struct tld_registry {
    pthread_mutex_t lock;
    pthread_cond_t work;     /* wakes the writers */
    pthread_cond_t progress; /* a writer has written a batch, or finished */
    tld_collector *open;
    tld_collector *inherited; /* the parent's after fork(), kept only for leak checkers */
    unsigned next_id;
};

extern struct tld_registry tld_registry;

/* Locking preserves errno and defers cancellation, so as not to disturb the traced program. */
typedef struct tld_lock_state {
    int error;
    int cancel_state;
} tld_lock_state;

tld_lock_state tld_registry_lock(void);
void tld_registry_unlock(tld_lock_state saved);

/* With the lock held: the link to the open collector with that id, or to NULL if it is closed. */
tld_collector **tld_registry_find(unsigned id);

/* Registers, once, the handlers that keep a child of fork() away from its parent's collectors. */
void tld_collectors_watch_forks(void);

#endif
