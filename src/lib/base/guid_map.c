#include "base/guid_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    INITIAL_PAGES = 64,      /* pages that are allowed from the start */
    VALUES_PER_PAGE = 32,    /* one more page is allowed for each this many values */
    INITIAL_RANGE = 1 << 16, /* the bound on page numbers, which each value raises by one */
};

/* Limiting the pages keeps memory linear in the number of values, whatever their GUIDs are. */
static bool may_add_page(const tld_guid_map *map, uint64_t number)
{
    return number < INITIAL_RANGE + map->count &&
           map->pages_made < INITIAL_PAGES + map->count / VALUES_PER_PAGE;
}

static uint32_t *add_page(tld_guid_map *map, size_t number)
{
    if (!TLD_RESERVE(map->pages, number + 1))
        return NULL;
    while (map->pages.count <= number)
        map->pages.at[map->pages.count++] = NULL;
    map->pages_made++;
    return map->pages.at[number] = tld_arena_alloc(&map->storage, TLD_PAGE_SIZE, sizeof(uint32_t));
}

bool tld_guid_map_put_unpaged(tld_guid_map *map, uint64_t guid, uint32_t value)
{
    const uint64_t number = (guid - map->base) >> TLD_PAGE_BITS;
    map->count++;
    if (!may_add_page(map, number)) {
        map->has_refused |= number >> 40 == 0; /* no map gets as far as the hashed GUIDs */
        return tld_map_put(&map->scattered, guid, value);
    }

    uint32_t *page = add_page(map, (size_t)number);
    if (page)
        page[guid % TLD_PAGE_SIZE] = value;
    return page != NULL;
}

void tld_guid_map_restart(tld_guid_map *map, uint64_t base)
{
    size_t kept = 0;
    for (size_t i = 0; i < map->pages.count; i++)
        if (map->pages.at[i])
            map->pages.at[kept++] = memset(map->pages.at[i], 0, TLD_PAGE_SIZE * sizeof(uint32_t));
    map->pages.count = kept;
    map->base = base - base % TLD_PAGE_SIZE;
    map->count = 0;
    map->has_refused = false;
    tld_map_free(&map->scattered);
}

void tld_guid_map_free(tld_guid_map *map)
{
    free(map->pages.at);
    tld_arena_free(&map->storage);
    tld_map_free(&map->scattered);
    *map = (tld_guid_map){0};
}
