#include "trace/queue.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"

/* How long events can wait in a buffer, and so what a crash can lose. */
#define FLUSH_INTERVAL (500 * TLD_MILLISECOND)

_Thread_local bool tld_is_writer;

tld_batch *tld_new_batch(tld_thread *thread, size_t size)
{
    tld_batch *batch = malloc(sizeof *batch + size);
    if (batch)
        *batch = (tld_batch){.thread = thread};
    return batch;
}

void tld_enqueue(tld_collector *collector, tld_batch *batch)
{
    batch->next = NULL;
    *(collector->last ? &collector->last->next : &collector->first) = batch;
    collector->last = batch;
    collector->queued++;
    (void)tld_start_writer(collector);
    pthread_cond_broadcast(&tld_registry.work);
}

void tld_enqueue_pending(tld_collector *collector)
{
    for (tld_thread_buffer *buffer = collector->buffers; buffer; buffer = buffer->next) {
        tld_batch *batch = buffer->batch;
        const size_t size = atomic_load_explicit(&buffer->used, memory_order_acquire) - batch->from;
        tld_batch *copy = size ? tld_new_batch(batch->thread, size) : NULL;
        collector->dropped += size && !copy && collector->close_time;
        if (!copy)
            continue;
        copy->end = size;
        memcpy(copy->data, batch->data + batch->from, size);
        batch->from += size;
        tld_enqueue(collector, copy);
    }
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
    free(batch);
    pthread_mutex_lock(&tld_registry.lock);
    collector->queued--;
    pthread_cond_broadcast(&tld_registry.progress);
}

static void flush(tld_collector *collector)
{
    tld_enqueue_pending(collector);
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
    for (tld_thread *thread = collector->ended, *next; thread; thread = next) {
        next = thread->next_ended;
        tld_replay_thread_end(&collector->replay, thread, collector->close_time);
    }
    tld_replay_close(&collector->replay, collector->dropped);
    pthread_mutex_lock(&tld_registry.lock);
    collector->finished = true;
    pthread_cond_broadcast(&tld_registry.progress);
}

static void wait_for_work(uint64_t duration)
{
    const uint64_t until = tld_clock_ns(CLOCK_REALTIME) + duration;
    const struct timespec time = {(time_t)(until / TLD_SECOND), (long)(until % TLD_SECOND)};
    (void)pthread_cond_timedwait(&tld_registry.work, &tld_registry.lock, &time);
}

/* Also returns when no traced thread is left, or the writer would keep the program alive. */
static void write_queue(tld_collector *collector)
{
    uint64_t next_flush = tld_now_ns() + FLUSH_INTERVAL;
    while (collector->first || !collector->close_time) {
        const uint64_t now = tld_now_ns();
        if (now >= next_flush) {
            flush(collector);
            next_flush = tld_now_ns() + FLUSH_INTERVAL;
            if (!collector->buffers && !collector->first && !collector->close_time) {
                collector->has_writer = false;
                return;
            }
        } else if (collector->first) {
            write_batch(collector);
        } else {
            wait_for_work(next_flush - now);
        }
    }
    finish(collector);
}

static void *run_writer(void *collector)
{
    tld_is_writer = true;
    pthread_mutex_lock(&tld_registry.lock);
    write_queue(collector);
    pthread_mutex_unlock(&tld_registry.lock);
    return NULL;
}

/* The writer blocks every signal, so that SIGPIPE or SIGXFSZ cannot end the traced program. */
bool tld_start_writer(tld_collector *collector)
{
    if (collector->has_writer)
        return true;
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    collector->has_writer = pthread_create(&thread, NULL, run_writer, collector) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (collector->has_writer)
        pthread_detach(thread);
    return collector->has_writer;
}

void tld_write_queue_here(tld_collector *collector)
{
    sigset_t fatal;
    sigset_t before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    collector->has_writer = true;
    write_queue(collector);
    /* A failed write has left its signal pending. */
    if (collector->replay.status != TLD_OK)
        (void)sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
