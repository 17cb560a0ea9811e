#include "base/map.h"

#include <stdlib.h>
#include <time.h>

enum {
    FIRST_SLOTS = 64
};

/* rand() has global state, so use the clock and the randomised address of a heap block. */
uint64_t tld_fresh_seed(const void *address)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return tld_mix((uintptr_t)address) ^ tld_mix((uint64_t)now.tv_nsec);
}

static bool grow(tld_map *map)
{
    const size_t old_size = map->slots ? map->mask + 1 : 0;
    const size_t size = old_size ? old_size * 2 : FIRST_SLOTS;
    tld_map bigger = {calloc(size, sizeof(tld_map_slot)), size - 1, map->count, map->seed};
    if (!bigger.slots)
        return false;
    if (!old_size)
        bigger.seed = tld_fresh_seed(bigger.slots);

    for (size_t i = 0; i < old_size; i++)
        if (map->slots[i].value)
            *tld_map_probe(&bigger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = bigger;
    return true;
}

bool tld_map_put(tld_map *map, uint64_t key, uint32_t value)
{
    if ((!map->slots || map->count > map->mask / 2) && !grow(map))
        return false;
    tld_map_slot *slot = tld_map_probe(map, key);
    map->count += !slot->value;
    *slot = (tld_map_slot){key, value};
    return true;
}

void tld_map_free(tld_map *map)
{
    free(map->slots);
    *map = (tld_map){0};
}
