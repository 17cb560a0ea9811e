/* A collector's life, and the lock that all collectors share. */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "trace/hub.h"
#include "trace/lane.h"

struct tld_hub tld_hub = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                          PTHREAD_COND_INITIALIZER, .next_serial = TLD_FIRST_SERIAL};

tld_held tld_hub_lock(void)
{
    tld_held held = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held.cancel_state);
    pthread_mutex_lock(&tld_hub.lock);
    return held;
}

void tld_hub_unlock(tld_held held)
{
    pthread_mutex_unlock(&tld_hub.lock);
    pthread_setcancelstate(held.cancel_state, &held.cancel_state);
    errno = held.error;
}

static tld_collector **find_link(unsigned serial)
{
    tld_collector **link = &tld_hub.open;
    while (*link && (*link)->serial != serial)
        link = &(*link)->next;
    return link;
}

tld_collector *tld_hub_find(unsigned serial)
{
    return *find_link(serial);
}

static void before_fork(void)
{
    pthread_mutex_lock(&tld_hub.lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&tld_hub.lock);
}

/* The child has no writers, and must not touch the parent's files. */
static void after_fork_in_child(void)
{
    tld_hub.inherited = tld_hub.open ? tld_hub.open : tld_hub.inherited;
    tld_hub.open = NULL;
    tld_hub.work = tld_hub.progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    tld_lanes_disown();
    pthread_mutex_unlock(&tld_hub.lock);
}

static void watch_forks(void)
{
    (void)pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

void tld_hub_watch_forks(void)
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

    tld_hub_watch_forks();
    const tld_held held = tld_hub_lock();
    collector->serial = tld_hub.next_serial++;
    collector->next = tld_hub.open;
    tld_hub.open = collector;
    tld_hub_unlock(held);
    return collector;
}

void tld_collector_event(tld_collector *collector, tld_edge edge, const char *label)
{
    tld_lane_event(collector->serial, edge, label);
}

void tld_collector_duration(tld_collector *collector, tld_edge edge, const char *label)
{
    tld_lane_duration(collector->serial, edge, label);
}

/* Threads that are still running keep their lanes, and what they add goes nowhere. */
static void cut_off_lanes(tld_collector *collector)
{
    collector->close_time = UINT64_MAX;
    tld_harvest(collector);
    collector->close_time = tld_now_ns();
    for (tld_lane *lane = collector->lanes; lane; lane = lane->next) {
        lane->collector = NULL;
        lane->batch->strand->next_ended = collector->ended;
        collector->ended = lane->batch->strand;
    }
    collector->lanes = NULL;
}

static void wait_until_written(tld_collector *collector)
{
    pthread_cond_broadcast(&tld_hub.work);
    pthread_cond_broadcast(&tld_hub.progress);
    /* If this is the exit of the program's last thread, a new one would end and call exit() again.
     */
    if (!collector->has_writer)
        tld_write_queue_here(collector);
    while (!collector->finished)
        pthread_cond_wait(&tld_hub.progress, &tld_hub.lock);
}

tld_status tld_collector_close(tld_collector *collector)
{
    if (!collector)
        return TLD_OK;
    tld_status status = TLD_OK;
    const tld_held held = tld_hub_lock();
    tld_collector **link = find_link(collector->serial);
    if (*link) {
        *link = collector->next;
        cut_off_lanes(collector);
        wait_until_written(collector);
        status = collector->replay.status;
        free(collector);
    }
    tld_hub_unlock(held);
    return status;
}
