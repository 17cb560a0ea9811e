/* Finds items by name through a tld_map that holds their indexes plus one. */
#ifndef TLD_BASE_NAME_MAP_H
#define TLD_BASE_NAME_MAP_H

#include "base/map.h"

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
