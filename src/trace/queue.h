/* A collector's queue of batches, and the writer thread that empties it. Hold the lock to call. */
#ifndef TLD_TRACE_QUEUE_H
#define TLD_TRACE_QUEUE_H

#include "trace/libc.h"
#include "trace/registry.h"

/* An empty batch; NULL without memory. */
tld_batch *tld_new_batch(tld_traced_thread *thread);
void tld_free_batch(tld_batch *batch);

void tld_enqueue(tld_collector *collector, tld_batch *batch);

/*
 * Queues a copy of what is new in each thread's buffer, without stopping the threads. Returns how
 * many it left for want of memory.
 */
unsigned tld_enqueue_pending(tld_collector *collector);

/* Starts a writer if there is none. The lock is released meanwhile, so the collector may go. */
void tld_start_writer(tld_collector *collector);

/* Makes this thread the writer of a closing collector. The lock is released while it replays. */
void tld_write_queue_here(tld_collector *collector, const tld_guard *guard);

/* The id of the collector whose writer this thread is, or 0. */
extern TLD_THREAD_LOCAL unsigned tld_writing_for;

#endif
