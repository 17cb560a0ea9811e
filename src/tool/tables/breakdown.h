/* The time that a group of layers took in each inference that counts. */
#ifndef TLD_TABLES_BREAKDOWN_H
#define TLD_TABLES_BREAKDOWN_H

#include <tldecode/profile.h>

struct breakdown {
    const tld_profile *profile;
    uint64_t *sums;   /* by inference; all 0 between calls */
    uint64_t *values; /* room for one an inference */
};

/* breakdown_close() is due in any case. Error: TLD_E_MEMORY. */
tld_status breakdown_open(struct breakdown *breakdown, const tld_profile *profile);
void breakdown_close(struct breakdown *breakdown);

struct spread {
    uint64_t median;
    uint64_t p95;
};

/*
 * Of one or more layers of a network together, over its inferences. One in which they did not run
 * counts as 0. A layer's time is that of its kernels where they rank it.
 */
struct spread breakdown_spread(const struct breakdown *breakdown, const tld_id *layers,
                               size_t count);

#endif
