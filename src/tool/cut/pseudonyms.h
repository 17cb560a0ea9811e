/*
 * Gives each name a number, in order of first use: "conv1" becomes "anon1" wherever it occurs. The
 * optimiser's marks stay, so "fused-relu-into-conv1" becomes "fused-anon2-into-anon1".
 */
#ifndef TLD_CUT_PSEUDONYMS_H
#define TLD_CUT_PSEUDONYMS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

/* All zero is the start. */
struct pseudonyms {
    TLD_ARRAY(const char *) names; /* by their number, less one */
    tld_map number_by_name;
    uint64_t seed;
    tld_arena text;
    size_t underscores; /* between "anon" and the number */
    tld_bytes result;
    bool failed;
};

/* Call this with every original text before the first pseudonym, so that none looks like one. */
void pseudonyms_avoid(struct pseudonyms *pseudonyms, const char *text);

/* The result lasts until the next call. NULL without memory. */
const char *pseudonym_of(struct pseudonyms *pseudonyms, const char *name);
void pseudonyms_free(struct pseudonyms *pseudonyms);

#endif
