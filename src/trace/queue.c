#include "trace/queue.h"

#include <string.h>

#include "trace/pages.h"

/* How long events can wait in a buffer, and so what a crash can lose. */
#define FLUSH_INTERVAL (500 * TLD_MILLISECOND)

enum {
    MOST_SPARES = 16
};

TLD_THREAD_LOCAL unsigned tld_writing_for;

/*
 * A writer that was the program's last thread goes on to run exit(). It then starts no other
 * writer, whose end would call exit() again.
 */
static TLD_THREAD_LOCAL bool is_retired_writer;

tld_batch *tld_new_batch(tld_traced_thread *thread)
{
    tld_batch *batch = tld_registry.spares;
    if (batch) {
        tld_registry.spares = batch->next;
        tld_registry.spare_count--;
    } else if (!(batch = tld_pages_new(sizeof *batch))) {
        return NULL;
    }
    batch->thread = thread;
    batch->from = batch->end = 0;
    batch->exit_time = 0;
    return batch;
}

/* A few are kept, since new pages cost a fault each. */
void tld_free_batch(tld_batch *batch)
{
    if (tld_registry.spare_count == MOST_SPARES) {
        tld_pages_free(batch, sizeof *batch);
        return;
    }
    batch->next = tld_registry.spares;
    tld_registry.spares = batch;
    tld_registry.spare_count++;
}

void tld_enqueue(tld_collector *collector, tld_batch *batch)
{
    batch->next = NULL;
    *(collector->last ? &collector->last->next : &collector->first) = batch;
    collector->last = batch;
    collector->queued++;
    pthread_cond_broadcast(&tld_registry.work);
}

unsigned tld_enqueue_pending(tld_collector *collector)
{
    unsigned left = 0;
    for (tld_thread_buffer *buffer = collector->buffers; buffer; buffer = buffer->next) {
        tld_batch *batch = buffer->batch;
        const size_t size = atomic_load_explicit(&buffer->used, memory_order_acquire) - batch->from;
        tld_batch *copy = size ? tld_new_batch(batch->thread) : NULL;
        left += size && !copy;
        if (!copy)
            continue;
        copy->end = size;
        memcpy(copy->data, batch->data + batch->from, size);
        batch->from += size;
        tld_enqueue(collector, copy);
    }
    return left;
}

static void write_batch(tld_collector *collector)
{
    tld_batch *batch = collector->first;
    if (!(collector->first = batch->next))
        collector->last = NULL;
    pthread_mutex_unlock(&tld_registry.lock);
    tld_replay_records(&collector->replay, batch->thread, batch->data + batch->from,
                       batch->end - batch->from);
    if (batch->exit_time)
        tld_replay_thread_end(&collector->replay, batch->thread, batch->exit_time);
    pthread_mutex_lock(&tld_registry.lock);
    tld_free_batch(batch);
    collector->queued--;
    pthread_cond_broadcast(&tld_registry.progress);
}

static void flush(tld_collector *collector)
{
    (void)tld_enqueue_pending(collector);
    for (size_t count = collector->queued; count > 0 && collector->first; count--)
        write_batch(collector);
    pthread_mutex_unlock(&tld_registry.lock);
    tld_replay_flush(&collector->replay);
    pthread_mutex_lock(&tld_registry.lock);
}

/* By now no buffer points to the collector, so nothing else changes it. */
static void finish(tld_collector *collector)
{
    pthread_mutex_unlock(&tld_registry.lock);
    for (tld_traced_thread *thread = collector->ended, *next; thread; thread = next) {
        next = thread->next_ended;
        tld_replay_thread_end(&collector->replay, thread, collector->close_time);
    }
    tld_replay_close(&collector->replay, collector->dropped);
    pthread_mutex_lock(&tld_registry.lock);
    collector->writer = TLD_WRITER_FINISHED;
    pthread_cond_broadcast(&tld_registry.progress);
}

static void wait_for_work(uint64_t until)
{
    const struct timespec time = tld_timespec(until);
    (void)pthread_cond_timedwait(&tld_registry.work, &tld_registry.lock, &time);
}

/* Also returns when no traced thread is left, or the writer would keep the program alive. */
static void write_queue(tld_collector *collector)
{
    uint64_t next_flush = tld_now_ns() + FLUSH_INTERVAL;
    collector->writer = TLD_WRITER_RUNNING;
    while (collector->first || !collector->close_time) {
        const uint64_t now = tld_now_ns();
        if (now >= next_flush) {
            flush(collector);
            next_flush = tld_now_ns() + FLUSH_INTERVAL;
            if (!collector->buffers && !collector->first && !collector->close_time) {
                collector->writer = TLD_WRITER_ABSENT;
                return;
            }
        } else if (collector->first) {
            write_batch(collector);
        } else {
            wait_for_work(next_flush);
        }
    }
    finish(collector);
}

/* NULL if a closing thread has lost patience, and taken the work over. */
static tld_collector *find_starting(unsigned id)
{
    tld_collector *collector = *tld_registry_find(id);
    return collector && collector->writer == TLD_WRITER_STARTING ? collector : NULL;
}

static void *run_writer(void *id)
{
    tld_writing_for = (unsigned)(uintptr_t)id;
    pthread_mutex_lock(&tld_registry.lock);
    tld_collector *collector = find_starting(tld_writing_for);
    if (collector)
        write_queue(collector);
    pthread_mutex_unlock(&tld_registry.lock);
    tld_writing_for = 0;
    is_retired_writer = true;
    return NULL;
}

/*
 * pthread_create() calls malloc(), so the lock cannot be held. The writer inherits the guard's
 * mask, so it runs no handler, and SIGPIPE or SIGXFSZ cannot end the traced program.
 */
void tld_start_writer(tld_collector *collector)
{
    if (collector->writer != TLD_WRITER_ABSENT || is_retired_writer)
        return;
    const unsigned id = collector->id;
    pthread_t thread;
    collector->writer = TLD_WRITER_STARTING;
    pthread_mutex_unlock(&tld_registry.lock);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the collector may be gone before it runs */
    const bool started = pthread_create(&thread, NULL, run_writer, (void *)(uintptr_t)id) == 0;
    if (started)
        pthread_detach(thread);
    pthread_mutex_lock(&tld_registry.lock);
    if (!started && (collector = find_starting(id)))
        collector->writer = TLD_WRITER_ABSENT;
}

void tld_write_queue_here(tld_collector *collector, const tld_guard *guard)
{
    const unsigned before = tld_writing_for;
    tld_writing_for = collector->id;
    tld_guard_relax(guard);
    write_queue(collector);
    if (collector->replay.status != TLD_OK)
        tld_discard_write_signal();
    tld_writing_for = before;
}
