/*
 * The collectors, and the lock for all that threads share. Events travel like this:
 *
 *   thread_buffer.c   a traced thread appends them to a batch of its own, without the lock
 *   queue.c           a full batch joins its collector's queue, which a writer thread empties
 *   replay.c          the writer pairs begins with ends, and calls the recorder
 *
 * The lock is taken about once in a thousand events. Having only one keeps a thread's end and a
 * close from racing each other. exit() needs it too, perhaps from a signal handler, so whoever
 * holds it runs no handler (guard.h) and does not call malloc() (pages.h).
 */
#ifndef TLD_TRACE_REGISTRY_H
#define TLD_TRACE_REGISTRY_H

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <tldecode/trace.h>

#include "common/clock.h"
#include "trace/guard.h"
#include "trace/replay.h"

#define TLD_LONGEST_WAIT (100 * TLD_MILLISECOND)

enum {
    TLD_BATCH_SIZE = (64 << 10) - 64, /* with its head, a batch fills whole pages */
    TLD_MOST_QUEUED = 512,            /* batches */
    TLD_FIRST_ID = 2,                 /* 0 and 1 are states of tld_trace_state */
};

typedef struct tld_batch {
    struct tld_batch *next;
    tld_traced_thread *thread;
    size_t from, end;   /* what is to be replayed */
    uint64_t exit_time; /* of its thread, if this is the thread's last batch */
    alignas(tld_record) unsigned char data[TLD_BATCH_SIZE];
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
    tld_collector *collector; /* NULL once that is closing */
    struct tld_thread_buffer *next, **link;
} tld_thread_buffer;

typedef enum tld_writer_state {
    TLD_WRITER_ABSENT,
    TLD_WRITER_STARTING,
    TLD_WRITER_RUNNING,
    TLD_WRITER_FINISHED /* the recorder is closed */
} tld_writer_state;

struct tld_collector {
    unsigned id; /* unlike its address, never reused */
    unsigned flags;
    tld_replay replay; /* the writer's */

    /* Under the lock. */
    tld_collector *next;
    tld_thread_buffer *buffers;
    tld_batch *first, *last;
    size_t queued;
    uint64_t dropped;
    uint64_t next_usage;
    uint64_t faults;
    uint64_t close_time;      /* not 0 once it is closing */
    tld_traced_thread *ended; /* the threads that were still running at the close */
    tld_writer_state writer;
};

struct tld_registry {
    pthread_mutex_t lock;
    pthread_cond_t work;     /* wakes the writers */
    pthread_cond_t progress; /* a writer has written a batch, or finished */
    tld_collector *collectors;
    tld_collector *inherited; /* the parent's after fork(), kept only for leak checkers */
    tld_collector *spent;     /* closed, and freed when the next is made (pages.h) */
    tld_batch *spares;
    size_t spare_count;
    unsigned next_id;
};

extern struct tld_registry tld_registry;

/* Before the first collector, and in the child of a fork. */
void tld_registry_init_conditions(void);

void tld_registry_lock(tld_guard *guard);
void tld_registry_unlock(const tld_guard *guard);

/*
 * With the lock held, waits for progress, and lets signal handlers run. Returns the time taken, up
 * to TLD_LONGEST_WAIT: any more was spent stopped or in a handler.
 */
uint64_t tld_registry_wait(tld_guard *guard);

/* With the lock held: the link to the collector with that id, or to NULL if it is gone. */
tld_collector **tld_registry_find(unsigned id);

#endif
