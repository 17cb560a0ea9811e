/*
 * A map from GUIDs to 32-bit values, with the conventions of base/map.h.
 *
 * An application counts its dynamic GUIDs up from 0, so those live in paged arrays at four bytes
 * each. Hashed GUIDs, and any too scattered to fill pages, go to a hash map.
 */
#ifndef TLD_BASE_GUID_MAP_H
#define TLD_BASE_GUID_MAP_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

enum {
    TLD_PAGE_BITS = 10,
    TLD_PAGE_SIZE = 1 << TLD_PAGE_BITS
};

typedef struct tld_guid_map {
    TLD_ARRAY(uint32_t *) pages; /* from `base` on; NULL where there is none */
    uint64_t base;               /* a multiple of TLD_PAGE_SIZE */
    tld_arena storage;
    size_t pages_made;
    size_t count;
    tld_map scattered;
    bool has_refused; /* a page, so a GUID may be in `scattered` though its page was made later */
} tld_guid_map;

static inline uint32_t *tld_guid_map_slot(const tld_guid_map *map, uint64_t guid)
{
    const uint64_t number = (guid - map->base) >> TLD_PAGE_BITS;
    uint32_t *page = number < map->pages.count ? map->pages.at[number] : NULL;
    return page ? &page[guid % TLD_PAGE_SIZE] : NULL;
}

static inline uint32_t tld_guid_map_get(const tld_guid_map *map, uint64_t guid)
{
    const uint32_t *slot = tld_guid_map_slot(map, guid);
    return slot && (*slot || !map->has_refused) ? *slot : tld_map_get(&map->scattered, guid);
}

bool tld_guid_map_put_unpaged(tld_guid_map *map, uint64_t guid, uint32_t value);

/* False without memory. */
static inline bool tld_guid_map_put(tld_guid_map *map, uint64_t guid, uint32_t value)
{
    uint32_t *slot = tld_guid_map_slot(map, guid);
    if (!slot)
        return tld_guid_map_put_unpaged(map, guid, value);
    map->count++;
    *slot = value;
    return true;
}

/* Empties the map, and moves its pages to the GUIDs from about `base` on. */
void tld_guid_map_restart(tld_guid_map *map, uint64_t base);
void tld_guid_map_free(tld_guid_map *map);

#endif
