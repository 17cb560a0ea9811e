/* Writes to a file or other outlet from a thread of its own, so that the caller never waits. */
#ifndef TLD_RECORD_SPOOL_H
#define TLD_RECORD_SPOOL_H

#include <stdbool.h>
#include <stddef.h>

/* How many bytes can wait to be written. */
#define SPOOL_LIMIT (256 << 20)

struct spool;

/* Each function runs on the spool's thread, and returns 0 or an errno. */
struct outlet {
    int (*write)(void *user, const void *data, size_t size);
    int (*close)(void *user);
    void *user;
};

/* Returns NULL for want of memory or a thread. */
struct spool *spool_new_for(struct outlet outlet);

/* Takes over `fd`, unless it returns NULL for want of memory or a thread. */
struct spool *spool_new(int fd);

/* Returns 0; or adds nothing, and returns ENOMEM, ENOBUFS past the limit, or EPIPE once done. */
int spool_put(struct spool *spool, const void *data, size_t size);

/* Says that no more will come: what waits is written, and then the outlet is closed. */
void spool_finish(struct spool *spool);

/* Whether the outlet is closed: after spool_finish(), or because a write failed. */
bool spool_is_done(struct spool *spool);

/*
 * Returns the errno of a failed write or close, or 0. It never waits: a spool that is not done
 * drops what is waiting, and frees itself when its current write ends.
 */
int spool_free(struct spool *spool);

#endif
