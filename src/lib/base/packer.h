/*
 * Packs 64-bit identifiers into 32 bits and back. Small ones stand for themselves; a stream has few
 * large ones (label hashes, thread ids), and those are listed. A packer that is all zero is empty.
 */
#ifndef TLD_BASE_PACKER_H
#define TLD_BASE_PACKER_H

#include "base/array.h"
#include "base/map.h"

#define TLD_PACKED_LARGE 0x80000000U

typedef struct tld_packer {
    TLD_ARRAY(uint64_t) large;
    tld_map packed;
    tld_map_cache recent;
    bool failed; /* memory ran out: callers may check once, after several calls */
} tld_packer;

uint32_t tld_pack_new(tld_packer *packer, uint64_t value);

static inline uint32_t tld_pack(tld_packer *packer, uint64_t value)
{
    if (value < TLD_PACKED_LARGE)
        return (uint32_t)value;
    const uint32_t packed = tld_map_get_cached(&packer->packed, &packer->recent, value);
    return packed ? packed : tld_pack_new(packer, value);
}

static inline uint64_t tld_unpack(const tld_packer *packer, uint32_t packed)
{
    return packed < TLD_PACKED_LARGE ? packed : packer->large.at[packed - TLD_PACKED_LARGE];
}

void tld_packer_free(tld_packer *packer);

#endif
