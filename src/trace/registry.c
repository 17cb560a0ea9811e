#include "trace/registry.h"

struct tld_registry tld_registry = {PTHREAD_MUTEX_INITIALIZER, .next_id = TLD_FIRST_ID};

void tld_registry_init_conditions(void)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&tld_registry.work, &monotonic);
    pthread_cond_init(&tld_registry.progress, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

void tld_registry_lock(tld_guard *guard)
{
    tld_guard_enter(guard);
    pthread_mutex_lock(&tld_registry.lock);
}

void tld_registry_unlock(const tld_guard *guard)
{
    pthread_mutex_unlock(&tld_registry.lock);
    tld_guard_leave(guard);
}

uint64_t tld_registry_wait(tld_guard *guard)
{
    const uint64_t start = tld_now_ns();
    const struct timespec until = tld_timespec(start + TLD_LONGEST_WAIT);
    (void)pthread_cond_timedwait(&tld_registry.progress, &tld_registry.lock, &until);
    tld_registry_unlock(guard);
    tld_registry_lock(guard);
    const uint64_t waited = tld_now_ns() - start;
    return TLD_MIN(waited, TLD_LONGEST_WAIT);
}

tld_collector **tld_registry_find(unsigned id)
{
    tld_collector **link = &tld_registry.collectors;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    return link;
}
