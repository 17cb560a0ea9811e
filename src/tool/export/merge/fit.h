/*
 * Tries one run's inferences against another run's times. On the right clock, a region around an
 * inference holds it closely, and none on its thread has one end in it and the other outside.
 */
#ifndef TLD_EXPORT_MERGE_FIT_H
#define TLD_EXPORT_MERGE_FIT_H

#include "export/merge/timing.h"

/* All zero is no fit at all. */
struct fit {
    bool overlaps;     /* the two runs have some time in common */
    bool crosses;      /* too many inferences lie across the end of a region for it to be true */
    bool is_proof;     /* most inferences nest closely with something of the other run */
    size_t nested;     /* how many do */
    uint64_t checksum; /* of the spans that they nest with, to tell two fits apart */
};

/*
 * Converts the times of `guest` by `readings`, which may be NULL. Runs of two processes are only
 * tested for overlap. Error: TLD_E_MEMORY.
 */
tld_status try_fit(struct fit *fit, const struct timing *guest, const struct timing *host,
                   const struct readings *readings);

#endif
