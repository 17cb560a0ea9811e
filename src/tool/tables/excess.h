/* Where some inferences spent their time beyond what is usual. */
#ifndef TLD_TABLES_EXCESS_H
#define TLD_TABLES_EXCESS_H

#include <tldecode/profile.h>

#include "base/array.h"

struct excess {
    tld_id network;
    tld_id layer;     /* TLD_NONE for the time that is no layer's */
    const char *name; /* the layer's, or what that time consists of */
    uint64_t time;    /* beyond the median, as a mean over the chosen inferences of its network */
    double share;     /* a percentage of that network's excesses */
};

typedef TLD_ARRAY(struct excess) excess_list;

/*
 * Adds to an empty list the excesses of `count` different inferences, of which those that count in
 * no latency are passed over. They come by network and then from the largest: one for each layer
 * that was slower than its median, and one, which may be 0, for the rest of the time.
 *
 * Where kernel time ranks the layers it is their time here too, since the host's clock would blame
 * the copy that waits for the GPU. The caller frees the list in any case. Error: TLD_E_MEMORY.
 */
tld_status find_excesses(const tld_profile *profile, const tld_id *inferences, size_t count,
                         excess_list *list);

#endif
