/* Two ways to pair parts: by a key, and by aligning them like the lines of a text diff. */
#ifndef TLD_COMPARE_PAIRING_H
#define TLD_COMPARE_PAIRING_H

#include "compare/parts.h"

/* Some parts of each side that have no partner yet. Pairing takes them off the lists. */
struct pairing {
    struct part **unpaired[SIDES];
    size_t count[SIDES];
};

/* Which parts pair, in their order, among those that share a key. */
enum quorum {
    ONE_A_SIDE,
    EQUAL_NUMBERS,
    ANY_NUMBER
};

typedef uint64_t key_fn(const struct part *part); /* 0 to leave the part out */
typedef double score_fn(const struct part *base, const struct part *newer); /* 0 if they differ */

/* Parts that `score` rules out stay unpaired. Each of these can fail with TLD_E_MEMORY. */
tld_status pair_by_key(struct pairing *pairing, key_fn *key, enum quorum quorum, score_fn *score);

/* Makes the pairs that keep both lists' order and have the highest total score. */
tld_status pair_in_order(struct pairing *pairing, score_fn *score);

#endif
