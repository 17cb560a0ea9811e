/* Writes to a file or pipe from a thread of its own, so that whoever fills it never waits. */
#ifndef TLD_RECORD_SPOOL_H
#define TLD_RECORD_SPOOL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    SPOOL_LIMIT = 256 << 20
}; /* bytes that can wait to be written */

struct spool;

/* Takes over `fd`. NULL without memory or a thread. */
struct spool *spool_new(int fd);

/* False, with nothing added, past the limit or once a write has failed. */
bool spool_put(struct spool *spool, const void *data, size_t size);

/* Says that no more will come: what waits is written, and then the file is closed. */
void spool_finish(struct spool *spool);

/* The errno of a failed write or close, or 0. */
int spool_error(struct spool *spool);

/* Whether the file is closed. Only then can the spool be freed. */
bool spool_is_done(struct spool *spool);
void spool_free(struct spool *spool);

#endif
