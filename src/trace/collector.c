/* Opens and closes collectors, and keeps a child of fork() away from its parent's. */
#include "trace/collector.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "trace/queue.h"
#include "trace/thread_buffer.h"

#define ENDLESS UINT64_MAX

/* No handler may call exit() in the child while that still has the parent's collectors. */
static TLD_THREAD_LOCAL tld_guard fork_guard;

static void before_fork(void)
{
    tld_guard_enter(&fork_guard);
}

static void after_fork_in_parent(void)
{
    tld_guard_leave(&fork_guard);
}

/*
 * The child has no writers, and must not touch the parent's files. It starts afresh, so the lock is
 * not held across the fork, where it would be waiting for malloc()'s.
 */
static void after_fork_in_child(void)
{
    tld_registry = (struct tld_registry){
        PTHREAD_MUTEX_INITIALIZER, .next_id = tld_registry.next_id, .spent = tld_registry.spent,
        .inherited = tld_registry.collectors ? tld_registry.collectors : tld_registry.inherited};
    tld_registry_init_conditions();
    tld_buffers_disown();
    tld_guard_leave(&fork_guard);
}

static void initialise(void)
{
    tld_registry_init_conditions();
    (void)pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

/* As tld_registry_lock(), where there may never have been a collector. */
static void initialise_and_lock(tld_guard *guard)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    tld_guard_enter(guard);
    pthread_once(&once, initialise);
    pthread_mutex_lock(&tld_registry.lock);
}

static void add_collector(tld_collector *collector)
{
    tld_guard guard;
    initialise_and_lock(&guard);
    collector->id = tld_registry.next_id++;
    collector->next = tld_registry.collectors;
    tld_registry.collectors = collector;
    tld_registry_unlock(&guard);
}

static void free_spent(void)
{
    tld_guard guard;
    initialise_and_lock(&guard);
    tld_collector *spent = tld_registry.spent;
    tld_registry.spent = NULL;
    tld_registry_unlock(&guard);
    for (tld_collector *next; spent; spent = next) {
        next = spent->next;
        free(spent);
    }
}

static uint64_t faults_so_far(void)
{
    struct rusage resources;
    return getrusage(RUSAGE_SELF, &resources) == 0 ? (uint64_t)resources.ru_minflt : 0;
}

tld_collector *tld_collector_new(const tld_recorder *recorder, unsigned flags,
                                 tld_problem_fn *problem, void *user)
{
    tld_guard guard;
    tld_guard_enter(&guard);
    free_spent();
    tld_collector *collector = calloc(1, sizeof *collector);
    if (collector) {
        collector->faults = faults_so_far();
        collector->flags = flags;
        collector->replay = (tld_replay){*recorder, {problem, user}};
        add_collector(collector);
    } else if (recorder->close) {
        (void)recorder->close(recorder->user);
    }
    tld_guard_leave(&guard);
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
static void begin_closing(tld_collector *collector)
{
    if (!collector || collector->close_time)
        return;
    collector->dropped += tld_enqueue_pending(collector);
    collector->close_time = tld_now_ns();
    for (tld_thread_buffer *buffer = collector->buffers; buffer; buffer = buffer->next) {
        buffer->collector = NULL;
        buffer->batch->thread->next_ended = collector->ended;
        collector->ended = buffer->batch->thread;
    }
    collector->buffers = NULL;
    pthread_cond_broadcast(&tld_registry.work);
    pthread_cond_broadcast(&tld_registry.progress);
}

/*
 * No writer is started for a close: during exit() from the last thread, its end would call exit()
 * again. One that is slow to start may be stuck in malloc().
 */
static bool lacks_writer(const tld_collector *collector, uint64_t stalled)
{
    return collector->writer == TLD_WRITER_ABSENT ||
           (collector->writer == TLD_WRITER_STARTING && stalled >= TLD_LONGEST_WAIT);
}

/*
 * False if the recorder stalls for `patience`, or is itself the caller. The collector is looked up
 * each time round, since its owner may free it whenever the lock is released.
 */
static bool wait_until_written(unsigned id, uint64_t patience, tld_guard *guard)
{
    uint64_t stalled = 0;
    size_t seen = 0;
    tld_collector *collector;
    while ((collector = *tld_registry_find(id)) && collector->writer != TLD_WRITER_FINISHED) {
        const size_t steps = atomic_load_explicit(&collector->replay.steps, memory_order_relaxed);
        stalled = steps == seen ? stalled : 0;
        seen = steps;
        if (stalled >= patience || id == tld_writing_for)
            return false;
        if (lacks_writer(collector, stalled))
            tld_write_queue_here(collector, guard);
        else
            stalled += tld_registry_wait(guard);
    }
    return true;
}

void tld_finish_collector(unsigned id)
{
    tld_guard guard;
    initialise_and_lock(&guard);
    begin_closing(*tld_registry_find(id));
    (void)wait_until_written(id, ENDLESS, &guard);
    tld_registry_unlock(&guard);
}

/* The newest collector that is closing and older than `id`; the list has the newest first. */
static unsigned closing_before(unsigned id)
{
    for (const tld_collector *each = tld_registry.collectors; each; each = each->next)
        if (each->id < id && each->close_time)
            return each->id;
    return 0;
}

bool tld_finish_collectors(unsigned id, uint64_t patience)
{
    tld_guard guard;
    bool finished = true;
    initialise_and_lock(&guard);
    begin_closing(*tld_registry_find(id));
    for (unsigned each = tld_registry.next_id; (each = closing_before(each));)
        finished &= wait_until_written(each, patience, &guard);
    tld_registry_unlock(&guard);
    return finished;
}

tld_status tld_collector_close(tld_collector *collector)
{
    if (!collector)
        return TLD_OK;
    tld_finish_collector(collector->id);

    tld_guard guard;
    tld_registry_lock(&guard);
    tld_collector **link = tld_registry_find(collector->id);
    const bool is_finished = *link && collector->writer == TLD_WRITER_FINISHED;
    const tld_status status = is_finished ? collector->replay.status : TLD_OK;
    if (is_finished) {
        *link = collector->next;
        collector->next = tld_registry.spent;
        tld_registry.spent = collector;
    }
    tld_registry_unlock(&guard);
    return status;
}
