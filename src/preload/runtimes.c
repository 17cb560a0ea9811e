#include "preload/runtimes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    MOST_RUNTIMES = 256 /* at once; any more are profiled all the same, but must not be forked */
};

/* There is no lock, since a fork could leave it held. */
static struct slot {
    _Atomic(const void *) runtime; /* NULL if the slot is free */
    _Atomic(const void *) pool;
} slots[MOST_RUNTIMES];

/* Only the child of a fork writes these, while it has one thread. */
static bool inherited[MOST_RUNTIMES];
static bool is_child;

static void inherit(void)
{
    is_child = true;
    for (size_t i = 0; i < MOST_RUNTIMES; i++)
        inherited[i] = slots[i].runtime != NULL;
}

void runtimes_add(const void *runtime, const void *pool)
{
    static atomic_bool watching;
    if (!atomic_exchange(&watching, true))
        (void)pthread_atfork(NULL, NULL, inherit);
    for (size_t i = 0; i < MOST_RUNTIMES; i++) {
        const void *none = NULL;
        if (atomic_compare_exchange_strong(&slots[i].runtime, &none, runtime)) {
            slots[i].pool = pool;
            return;
        }
    }
}

void runtimes_remove(const void *runtime)
{
    for (size_t i = 0; runtime && i < MOST_RUNTIMES; i++)
        if (slots[i].runtime == runtime)
            slots[i].runtime = NULL;
}

int runtimes_count(void)
{
    int count = 0;
    for (size_t i = 0; i < MOST_RUNTIMES; i++)
        count += slots[i].runtime && !inherited[i];
    return count;
}

bool is_inherited(const void *runtime_or_pool)
{
    for (size_t i = 0; is_child && i < MOST_RUNTIMES; i++)
        if (inherited[i] &&
            (slots[i].runtime == runtime_or_pool || slots[i].pool == runtime_or_pool))
            return true;
    return false;
}
