/* Bytes read in order, from a file or from another source. */
#ifndef TLD_INPUT_SOURCE_H
#define TLD_INPUT_SOURCE_H

#include "base/array.h"
#include "base/error.h"

enum {
    SOURCE_BLOCK = 128 << 10 /* a good size for one read */
};

/* The first member of whatever implements it, which sets the two functions and zeroes the rest. */
struct source {
    /* Waits for at least one byte but for no more, so that a pipe stays live. 0 is the end. */
    size_t (*pull)(struct source *source, void *buffer, size_t size);
    /* Frees the source, but not one that it reads from. */
    void (*close)(struct source *source);

    tld_status status; /* TLD_E_MEMORY; or, with `cause`, TLD_E_FORMAT for damage or a bad read */
    char cause[200];
    tld_bytes peeked;
    size_t peeked_read; /* how many of those source_read() has passed on */
    bool ended;
};

/* As `pull`, after anything that was peeked at. */
size_t source_read(struct source *source, void *buffer, size_t size);

/* Before any read: fills `peeked` with at least `size` bytes, or with all. Returns its count. */
size_t source_peek(struct source *source, size_t size);

/* Before any read: hands over `peeked`, for the caller to free. */
tld_bytes source_take_peeked(struct source *source);

/* Records why the source ends badly, and returns 0 for `pull` to return. */
size_t source_fail(struct source *source, const char *format, ...) TLD_PRINTF(2, 3);

void source_close(struct source *source);

#endif
