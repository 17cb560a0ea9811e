/*
 * A network as both a capture and a JSON profile know it: the layers that compute, in the order in
 * which they run. Inputs, constants, copies and outputs are left out. A capture tells those by
 * itself, and a profile names most of them differently or not at all.
 */
#ifndef TLD_IMPORT_DETAILS_CHAIN_H
#define TLD_IMPORT_DETAILS_CHAIN_H

#include "profile/store.h"

struct link {
    tld_id id;
    const tld_layer *layer;
    const char *name; /* empty if it has none; NULL if the source does not say */
    uint64_t key;     /* of its name, and of how many before it have that name */
    tld_guid guid;    /* of its workload, or TLD_NO_GUID */
    uint32_t inputs;  /* its input tensors or, in a capture, the layers that feed it; or 0 */
    bool forks;       /* it joins or feeds several layers, and no constant feeds it */
};

struct chain {
    const tld_profile *profile;
    const tld_network *network;
    TLD_ARRAY(struct link) links;
    tld_map by_key, by_guid, by_index; /* each holds a link's place plus one */
    bool has_shapes;
    bool is_cut_short; /* the capture lacks its last layers */
};

/* Keys are alike if `seed` is. chain_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status chain_open(struct chain *chain, const tld_profile *profile, const tld_network *network,
                      uint64_t seed);
void chain_free(struct chain *chain);

/* Without times, a profile lists only the workloads that it has shapes for, and has no names. */
static inline bool chain_is_timed(const struct chain *chain)
{
    return chain->network->inference_count > 0;
}

#endif
