#include "base/packer.h"

#include <stdlib.h>

uint32_t tld_pack_new(tld_packer *packer, uint64_t value)
{
    const uint32_t packed = TLD_PACKED_LARGE + (uint32_t)packer->large.count;
    if (packed && TLD_APPEND(packer->large, value) && tld_map_put(&packer->packed, value, packed))
        return packed;
    packer->failed = true;
    return 0;
}

void tld_packer_free(tld_packer *packer)
{
    free(packer->large.at);
    tld_map_free(&packer->packed);
    *packer = (tld_packer){0};
}
