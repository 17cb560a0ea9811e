/* Pairs the networks and layers of two finished profiles, by name and place and never by GUID. */
#ifndef TLD_PROFILE_MATCH_H
#define TLD_PROFILE_MATCH_H

#include "profile/store.h"

enum tld_side {
    TLD_BASE,
    TLD_NEW,
    TLD_SIDES
};

typedef struct tld_match {
    const tld_profile *profiles[TLD_SIDES];
    /* For each network or layer of one side, its twin on the other, or TLD_NONE. */
    tld_id *networks[TLD_SIDES];
    tld_id *layers[TLD_SIDES];
} tld_match;

/* tld_match_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status tld_match_profiles(tld_match *match, const tld_profile *base, const tld_profile *newer);
void tld_match_free(tld_match *match);

/* A backend that is not known, as for an input before any inference, is no change. */
bool tld_backend_changed(const tld_layer *base, const tld_layer *newer);

/* A difference in structure. It lasts only as long as the callback. */
typedef struct tld_change {
    const char *kind;       /* "added", "removed", "backend" or "connection", in static storage */
    uint32_t network;       /* its number: the new one's, if there is one; 0 for the region group */
    const tld_layer *layer; /* the new one, if there is one; NULL if a whole network is meant */
    bool of_regions;        /* it is a region or the region group */
    const char *message;    /* such as "layer fc_weights was added, feeding fc" */
} tld_change;

typedef tld_status tld_change_fn(void *user, const tld_change *change);

/* Errors: TLD_E_MEMORY; what `fn` returned. */
tld_status tld_list_changes(const tld_match *match, tld_change_fn *fn, void *user);

#endif
