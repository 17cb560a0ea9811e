/* A collector's queue of batches, and the writer thread that empties it. Hold the lock to call. */
#ifndef TLD_TRACE_QUEUE_H
#define TLD_TRACE_QUEUE_H

#include "trace/registry.h"

/* An empty batch with room for `size` bytes; NULL without memory. */
tld_batch *tld_new_batch(tld_thread *thread, size_t size);

/* Queues a batch, and starts a writer if there is none. */
void tld_enqueue(tld_collector *collector, tld_batch *batch);

/* Queues a copy of what is new in each thread's buffer, without stopping the threads. */
void tld_enqueue_pending(tld_collector *collector);

/* Makes sure that a writer runs. False if no thread can be had. */
bool tld_start_writer(tld_collector *collector);

/* Does a closing collector's writing on this thread. The lock is released while it replays. */
void tld_write_queue_here(tld_collector *collector);

/* Set on writer threads, whose own events are ignored: a full queue would deadlock them. */
extern _Thread_local bool tld_is_writer;

#endif
