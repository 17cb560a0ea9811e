#include "trace/registry.h"

#include <errno.h>

struct tld_registry tld_registry = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                                    PTHREAD_COND_INITIALIZER, .next_id = TLD_FIRST_ID};

tld_lock_state tld_registry_lock(void)
{
    tld_lock_state saved = {.error = errno};
    saved.cancel_state = tld_disable_cancellation();
    pthread_mutex_lock(&tld_registry.lock);
    return saved;
}

void tld_registry_unlock(tld_lock_state saved)
{
    pthread_mutex_unlock(&tld_registry.lock);
    tld_restore_cancellation(saved.cancel_state);
    errno = saved.error;
}

tld_collector **tld_registry_find(unsigned id)
{
    tld_collector **link = &tld_registry.open;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    return link;
}
