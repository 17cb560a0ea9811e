#include "record/spool.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "common/descriptor.h"

/* Gathering for a moment turns thousands of small packets a second into a few writes. */
#define GATHER_MS 20
#define GATHER_STEP_MS 2
/* Once this much waits, gathering more would only take memory. */
#define LARGE_BATCH (256 << 10)

struct spool {
    struct outlet outlet;
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    tld_bytes waiting;
    size_t being_written;
    bool finishing;
    bool done;
    bool released; /* by its owner, so that the thread is to free it */
    int error;
};

/* Whichever of the owner and the thread lets go last frees the spool. */
static void unlock_and_free_if_unused(struct spool *spool)
{
    const bool unused = spool->done && spool->released;
    pthread_mutex_unlock(&spool->lock);
    if (unused) {
        free(spool->waiting.at);
        free(spool);
    }
}

/* Swaps `batch`, which has been written, for what waits. False when there will be no more. */
static bool take_batch(struct spool *spool, tld_bytes *batch)
{
    pthread_mutex_lock(&spool->lock);
    spool->being_written = 0;
    while (spool->waiting.count == 0 && !spool->finishing)
        pthread_cond_wait(&spool->changed, &spool->lock);
    const tld_bytes taken = spool->waiting;
    spool->waiting = (tld_bytes){batch->at, 0, batch->capacity};
    spool->being_written = taken.count;
    pthread_mutex_unlock(&spool->lock);
    *batch = taken;
    return taken.count > 0;
}

static bool has_large_batch(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    const bool large = spool->waiting.count >= LARGE_BATCH;
    pthread_mutex_unlock(&spool->lock);
    return large;
}

static void gather(struct spool *spool)
{
    for (int ms = 0; ms < GATHER_MS && !has_large_batch(spool); ms += GATHER_STEP_MS)
        (void)poll(NULL, 0, GATHER_STEP_MS);
}

static void *write_batches(void *user)
{
    struct spool *spool = user;
    tld_bytes batch = {0};
    int error = 0;
    while (!error && take_batch(spool, &batch)) {
        error = spool->outlet.write(spool->outlet.user, batch.at, batch.count);
        gather(spool);
    }
    const int close_error = spool->outlet.close(spool->outlet.user);
    free(batch.at);

    pthread_mutex_lock(&spool->lock);
    spool->error = error ? error : close_error;
    spool->done = true;
    unlock_and_free_if_unused(spool);
    return NULL;
}

struct spool *spool_new_for(struct outlet outlet)
{
    struct spool *spool = malloc(sizeof *spool);
    if (!spool)
        return NULL;
    *spool = (struct spool){
        .outlet = outlet, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t thread;
    if (pthread_create(&thread, NULL, write_batches, spool) == 0) {
        pthread_detach(thread);
        return spool;
    }
    free(spool);
    return NULL;
}

static int write_file(void *fd, const void *data, size_t size)
{
    return tld_write_all((int)(intptr_t)fd, data, size) ? 0 : errno;
}

static int close_file(void *fd)
{
    return close((int)(intptr_t)fd) == 0 ? 0 : errno;
}

struct spool *spool_new(int fd)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return spool_new_for((struct outlet){write_file, close_file, (void *)(intptr_t)fd});
}

int spool_put(struct spool *spool, const void *data, size_t size)
{
    int error = 0;
    pthread_mutex_lock(&spool->lock);
    if (spool->done)
        error = EPIPE;
    else if (spool->being_written + spool->waiting.count + size > SPOOL_LIMIT)
        error = ENOBUFS;
    else if (!tld_bytes_append(&spool->waiting, data, size))
        error = ENOMEM;
    pthread_cond_signal(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    return error;
}

void spool_finish(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    spool->finishing = true;
    pthread_cond_signal(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
}

bool spool_is_done(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    const bool done = spool->done;
    pthread_mutex_unlock(&spool->lock);
    return done;
}

int spool_free(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    const int error = spool->error;
    spool->waiting.count = 0;
    spool->finishing = spool->released = true;
    pthread_cond_signal(&spool->changed);
    unlock_and_free_if_unused(spool);
    return error;
}
