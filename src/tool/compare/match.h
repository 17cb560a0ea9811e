/* Pairs the networks and layers of two finished profiles, by name and place and never by GUID. */
#ifndef TLD_COMPARE_MATCH_H
#define TLD_COMPARE_MATCH_H

#include "profile/store.h"

enum {
    SIDE_BASE,
    SIDE_NEW,
    SIDES
};

/* What one side has fused into a layer, and the other lacks there altogether. */
struct lone_part {
    int side;
    tld_id layer;
    const char *name; /* not NUL-terminated */
    size_t length;
};

struct match {
    const tld_profile *profiles[SIDES];
    /* For each network or layer of one side, its partner on the other, or TLD_NONE. */
    tld_id *networks[SIDES];
    tld_id *layers[SIDES];
    /*
     * Of a layer that the other side has fused into another: the layer of its own side that it is
     * counted with, which is the one that has a partner. TLD_NONE for any other.
     */
    tld_id *fused_into[SIDES];
    TLD_ARRAY(struct lone_part) lone_parts;
    tld_arena storage;
};

/* Call match_free() even on failure. Error: TLD_E_MEMORY. */
tld_status match_profiles(struct match *match, const tld_profile *base, const tld_profile *newer);
void match_free(struct match *match);

/* The layer itself or, if the other side has fused it, the one that `fused_into` names. */
static inline tld_id counted_with(const struct match *match, int side, tld_id layer)
{
    const tld_id host = match->fused_into[side][layer];
    return host == TLD_NONE ? layer : host;
}

/* A backend that is not known, as for an input before any inference, is no change. */
bool backend_changed(const tld_layer *base, const tld_layer *newer);

/*
 * Whether a layer lacks a partner only because the other side could not record it: a JSON profile
 * has no imported input, and no layer at all before an inference. It was neither added nor removed.
 */
bool is_unrecorded(const struct match *match, int side, tld_id layer);

#endif
