/* Describes the differences in structure between two matched profiles. */
#ifndef TLD_COMPARE_CHANGES_H
#define TLD_COMPARE_CHANGES_H

#include "compare/match.h"

/* A difference in structure. It lasts only as long as the callback. */
struct change {
    const char *kind;       /* such as "added" or "backend", in static storage */
    uint32_t network;       /* its number: the new one's, if there is one; 0 for the region group */
    const tld_layer *layer; /* the new one, if there is one; NULL if a whole network is meant */
    bool of_regions;        /* it is a region or the region group */
    const char *message;    /* such as "layer fc_weights was added, feeding fc" */
};

typedef tld_status change_fn(void *user, const struct change *change);

/*
 * What changed in the model, or in where it runs. A fusion, a new number and another spelling are
 * no such change. Errors: TLD_E_MEMORY; what `fn` returned.
 */
tld_status list_changes(const struct match *match, change_fn *fn, void *user);

/* The same for an outline, which must match exactly: also the kinds "fused" and "renamed". */
tld_status list_differences(const struct match *match, change_fn *fn, void *user);

#endif
