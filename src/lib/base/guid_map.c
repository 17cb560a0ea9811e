#include "base/guid_map.h"

#include <stdlib.h>

enum {
    FREE_PAGES = 64,      /* made before any must be earned */
    VALUES_PER_PAGE = 32, /* stored values that earn a further page */
    FREE_REACH = 1 << 16, /* page numbers in reach from the start; each value adds one */
};

/* Rationing pages keeps memory linear in the number of values, whatever GUIDs the input picks. */
static bool deserves_page(const tld_guid_map *map, uint64_t number)
{
    return number < FREE_REACH + map->count &&
           map->pages_made < FREE_PAGES + map->count / VALUES_PER_PAGE;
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
    const uint64_t number = guid >> TLD_PAGE_BITS;
    map->count++;
    if (!deserves_page(map, number))
        return tld_map_put(&map->scattered, guid, value);

    uint32_t *page = add_page(map, (size_t)number);
    if (page)
        page[guid % TLD_PAGE_SIZE] = value;
    return page != NULL;
}

void tld_guid_map_free(tld_guid_map *map)
{
    free(map->pages.at);
    tld_arena_free(&map->storage);
    tld_map_free(&map->scattered);
    *map = (tld_guid_map){0};
}
