#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

enum {
    FIRST_BLOCK = 1 << 10,
    LARGEST_STEP = 1 << 20
};

struct tld_arena_block {
    struct tld_arena_block *older;
    size_t size;
    alignas(max_align_t) char data[];
};

static bool add_block(tld_arena *arena, size_t size)
{
    const size_t step =
        arena->newest ? TLD_MIN(arena->newest->size, LARGEST_STEP) * 2 : FIRST_BLOCK;
    size = TLD_MAX(size, step);
    struct tld_arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return false;
    block->older = arena->newest;
    block->size = size;
    arena->newest = block;
    arena->used = 0;
    return true;
}

static char *take(tld_arena *arena, size_t size, size_t alignment)
{
    arena->used += -arena->used & (alignment - 1);
    const bool fits = arena->newest && arena->used + size <= arena->newest->size;
    if (size > SIZE_MAX / 4 || !(fits || add_block(arena, size))) {
        arena->failed = true;
        return NULL;
    }
    char *room = arena->newest->data + arena->used;
    arena->used += size;
    return room;
}

void *tld_arena_alloc(tld_arena *arena, size_t count, size_t size)
{
    const size_t total = count <= SIZE_MAX / size ? count * size : SIZE_MAX;
    char *room = take(arena, total, alignof(max_align_t));
    return room ? memset(room, 0, total) : NULL;
}

char *tld_arena_copy(tld_arena *arena, const char *text, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *tld_arena_string(tld_arena *arena, const char *text)
{
    return text ? tld_arena_copy(arena, text, strlen(text)) : NULL;
}

static void free_blocks(struct tld_arena_block *block)
{
    while (block) {
        struct tld_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void tld_arena_reset(tld_arena *arena)
{
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
    }
    arena->used = 0;
    arena->failed = false;
}

void tld_arena_free(tld_arena *arena)
{
    free_blocks(arena->newest);
    *arena = (tld_arena){0};
}
