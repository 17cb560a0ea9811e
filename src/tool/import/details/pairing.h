/* Decides whether a profile's network is a capture's, and which layer is which. */
#ifndef TLD_IMPORT_DETAILS_PAIRING_H
#define TLD_IMPORT_DETAILS_PAIRING_H

#include "import/details/chain.h"

/* From the closest. */
enum likeness {
    SAME_RUN,   /* which only the times can show: see clocks.h */
    SAME_GUIDS, /* as in the same run, but also in any run that does the same things */
    SAME_LAYERS,
    DIFFERENT
};

struct pairing {
    const struct chain *source;
    const struct chain *target;
    uint32_t *partners; /* for each link of the target, the place of the source's plus one; or 0 */
    enum likeness likeness;
    size_t paired;
    char difference[TLD_MESSAGE_SIZE]; /* the first that was found */
};

/*
 * Counts its steps off `*effort`, and gives up once that is negative. The caller frees `partners`
 * in any case. Error: TLD_E_MEMORY.
 */
tld_status pair_chains(struct pairing *pairing, const struct chain *source,
                       const struct chain *target, int64_t *effort);

/* The source's link for the target's at `place`, or NULL. */
static inline const struct link *partner_of(const struct pairing *pairing, size_t place)
{
    const uint32_t partner = pairing->partners[place];
    return partner ? &pairing->source->links.at[partner - 1] : NULL;
}

#endif
