/* Bytes read in order, from a file or from another source. Nothing in io/ prints or exits. */
#ifndef TLD_INPUT_SOURCE_H
#define TLD_INPUT_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/problem.h"

enum {
    SOURCE_PEEK = 16
};

/* The first member of whatever implements it, which sets the two functions and zeroes the rest. */
struct source {
    /* Waits for at least one byte but for no more, so that a pipe stays live. 0 is the end. */
    size_t (*pull)(struct source *source, void *buffer, size_t size);
    /* Frees the source, but not one that it reads from. */
    void (*close)(struct source *source);

    /*
     * How it ended: TLD_OK; TLD_E_MEMORY; or, with `cause`, TLD_E_FORMAT for damage or a failed
     * read.
     */
    tld_status status;
    char cause[200];

    uint8_t ahead[SOURCE_PEEK];
    size_t ahead_count;
    bool ended;
};

/* As `pull`, after anything that was peeked at. */
size_t source_read(struct source *source, void *buffer, size_t size);

/* Fills `ahead` with `size` bytes, or all that are left, and returns how many it holds. */
size_t source_peek(struct source *source, size_t size);

/* Records why the source ends badly, and returns 0 for `pull` to return. */
size_t source_fail(struct source *source, const char *format, ...) TLD_PRINTF(2, 3);

#endif
