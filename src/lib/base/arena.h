/* Memory that never moves and is freed all at once. An arena that is all zero is empty. */
#ifndef TLD_BASE_ARENA_H
#define TLD_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tld_arena {
    struct tld_arena_block *newest;
    size_t used;
    bool failed; /* an allocation has failed: callers may check once, after several */
} tld_arena;

/* Zeroed room for `count` elements, aligned for any type; NULL without memory. */
void *tld_arena_alloc(tld_arena *arena, size_t count, size_t size);

/* A NUL-terminated copy of `length` bytes; NULL without memory. */
char *tld_arena_copy(tld_arena *arena, const char *text, size_t length);

/* A copy of a string; NULL for NULL or without memory. */
char *tld_arena_string(tld_arena *arena, const char *text);

/* Empties the arena but keeps its newest block, so that steady reuse allocates nothing. */
void tld_arena_reset(tld_arena *arena);
void tld_arena_free(tld_arena *arena);

#endif
