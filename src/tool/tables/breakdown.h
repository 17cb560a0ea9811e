/* The time that groups of layers took in each inference that counts. */
#ifndef TLD_TABLES_BREAKDOWN_H
#define TLD_TABLES_BREAKDOWN_H

#include <tldecode/profile.h>

struct grouping {
    const tld_id *group_of; /* by layer; TLD_NONE leaves one out. A group is of one network */
    size_t count;
};

/* One span's time, which is that of its kernels where they rank its layer. */
struct part {
    tld_id inference;
    uint64_t time;
};

struct parts {
    const struct part *first, *end;
};

/* The parts of group g are those from ends[g - 1] to ends[g], one for each of its spans. */
struct breakdown {
    const tld_profile *profile;
    struct part *parts;
    size_t *ends;
    uint64_t *sums;   /* by inference; all 0 between calls */
    uint64_t *values; /* room for one an inference */
};

/* breakdown_close() is due in any case. Error: TLD_E_MEMORY. */
tld_status breakdown_open(struct breakdown *breakdown, const tld_profile *profile,
                          const struct grouping *grouping);
void breakdown_close(struct breakdown *breakdown);

struct parts breakdown_parts(const struct breakdown *breakdown, tld_id group);

struct spread {
    uint64_t median;
    uint64_t p95;
};

/* Over the inferences of the group's network. One in which the group did not run counts as 0. */
struct spread breakdown_spread(const struct breakdown *breakdown, tld_id group, tld_id network);

#endif
