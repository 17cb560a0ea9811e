/* Pairs the layers of two networks that match.c has paired. */
#ifndef TLD_COMPARE_MATCH_LAYERS_H
#define TLD_COMPARE_MATCH_LAYERS_H

#include "compare/match.h"

/* What tells one layer from another, as hashes that both sides share. */
struct traits {
    uint64_t name;   /* of a region, with those above it */
    uint64_t inputs; /* the names of its neighbours, in any order */
    uint64_t outputs;
    uint64_t upstream; /* the shape of the whole graph on either side of it */
    uint64_t downstream;
};

/* One for each layer. NULL without memory. */
struct traits *layer_traits(const tld_profile *profile, uint64_t seed, tld_arena *scratch);

/* Fills in the match for that network and its partner. Error: TLD_E_MEMORY. */
tld_status match_layers(struct match *match, struct traits *const traits[SIDES],
                        tld_id base_network);

#endif
