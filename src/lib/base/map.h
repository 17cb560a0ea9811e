/*
 * A hash map from 64-bit keys to 32-bit values. The value 0 means absent, so users store an index
 * plus one, or leave element 0 of their array unused. A map that is all zero is empty.
 */
#ifndef TLD_BASE_MAP_H
#define TLD_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tld_map_slot {
    uint64_t key;
    uint32_t value;
} tld_map_slot;

typedef struct tld_map {
    tld_map_slot *slots;
    size_t mask; /* the number of slots, less one */
    size_t count;
    uint64_t seed; /* unpredictable, so that no input can choose keys that collide */
} tld_map;

static inline uint64_t tld_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

/* A seed that no input can predict, for the table at `address`. */
uint64_t tld_fresh_seed(const void *address);

/* The slot that holds `key`, or the free one where it belongs. The map must have slots. */
static inline tld_map_slot *tld_map_probe(const tld_map *map, uint64_t key)
{
    size_t at = (size_t)tld_mix(key ^ map->seed) & map->mask;
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline uint32_t tld_map_get(const tld_map *map, uint64_t key)
{
    return map->count ? tld_map_probe(map, key)->value : 0;
}

/*
 * A direct-mapped cache in front of a map, for keys that are hashes already and whose values never
 * change. One that is all zero is empty.
 */
typedef struct tld_map_cache {
    tld_map_slot slots[UINT8_MAX + 1];
} tld_map_cache;

static inline uint32_t tld_map_get_cached(const tld_map *map, tld_map_cache *cache, uint64_t key)
{
    tld_map_slot *slot = &cache->slots[(uint8_t)(key >> 8)];
    if (slot->key != key || !slot->value)
        *slot = (tld_map_slot){key, tld_map_get(map, key)};
    return slot->value;
}

/* Adds or replaces a value, which is not 0. False without memory. */
bool tld_map_put(tld_map *map, uint64_t key, uint32_t value);
void tld_map_free(tld_map *map);

/*
 * The first key to try for a name, where `seed` is secret and may include more of the identity.
 * If another item has that key, try the next number.
 */
static inline uint64_t tld_name_key(uint64_t seed, const char *name)
{
    for (; *name; name++)
        seed = tld_mix(seed + (unsigned char)*name);
    return seed;
}

#endif
