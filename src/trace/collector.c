/* Opens and closes collectors, and keeps a child of fork() away from its parent's. */
#include <stdlib.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "trace/queue.h"
#include "trace/thread_buffer.h"

static void before_fork(void)
{
    pthread_mutex_lock(&tld_registry.lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&tld_registry.lock);
}

/* The child has no writers, and must not touch the parent's files. */
static void after_fork_in_child(void)
{
    tld_registry.inherited = tld_registry.open ? tld_registry.open : tld_registry.inherited;
    tld_registry.open = NULL;
    tld_registry.work = tld_registry.progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    tld_buffers_disown();
    pthread_mutex_unlock(&tld_registry.lock);
}

static void watch_forks(void)
{
    (void)pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void tld_collectors_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
}

tld_collector *tld_collector_new(const tld_recorder *recorder, unsigned flags,
                                 tld_problem_fn *problem, void *user)
{
    tld_collector *collector = calloc(1, sizeof *collector);
    if (!collector) {
        if (recorder->close)
            (void)recorder->close(recorder->user);
        return NULL;
    }
    struct rusage resources;
    collector->faults = getrusage(RUSAGE_SELF, &resources) == 0 ? (uint64_t)resources.ru_minflt : 0;
    collector->flags = flags;
    collector->replay = (tld_replay){*recorder, {problem, user}};

    tld_collectors_watch_forks();
    const tld_lock_state saved = tld_registry_lock();
    collector->id = tld_registry.next_id++;
    collector->next = tld_registry.open;
    tld_registry.open = collector;
    tld_registry_unlock(saved);
    return collector;
}

void tld_collector_event(tld_collector *collector, tld_edge edge, const char *label)
{
    tld_buffer_event(collector->id, edge, label);
}

void tld_collector_duration(tld_collector *collector, tld_edge edge, const char *label)
{
    tld_buffer_duration(collector->id, edge, label);
}

/* Threads that are still running keep their buffers, but what they add is discarded. */
static void detach_buffers(tld_collector *collector)
{
    collector->close_time = UINT64_MAX;
    tld_enqueue_pending(collector);
    collector->close_time = tld_now_ns();
    for (tld_thread_buffer *buffer = collector->buffers; buffer; buffer = buffer->next) {
        buffer->collector = NULL;
        buffer->batch->thread->next_ended = collector->ended;
        collector->ended = buffer->batch->thread;
    }
    collector->buffers = NULL;
}

static void wait_until_written(tld_collector *collector)
{
    pthread_cond_broadcast(&tld_registry.work);
    pthread_cond_broadcast(&tld_registry.progress);
    /* No new writer: during exit() from the last thread, its end would call exit() again. */
    if (!collector->has_writer)
        tld_write_queue_here(collector);
    while (!collector->finished)
        pthread_cond_wait(&tld_registry.progress, &tld_registry.lock);
}

tld_status tld_collector_close(tld_collector *collector)
{
    if (!collector)
        return TLD_OK;
    tld_status status = TLD_OK;
    const tld_lock_state saved = tld_registry_lock();
    tld_collector **link = tld_registry_find(collector->id);
    if (*link) {
        *link = collector->next;
        detach_buffers(collector);
        wait_until_written(collector);
        status = collector->replay.status;
        free(collector);
    }
    tld_registry_unlock(saved);
    return status;
}
