/* Decides whether one run can be put on another's clock, and on what grounds. */
#ifndef TLD_EXPORT_MERGE_EVIDENCE_H
#define TLD_EXPORT_MERGE_EVIDENCE_H

#include "export/merge/timing.h"

/* A run takes the last of these that it has with any other. */
enum evidence {
    EVIDENCE_NONE,
    /* Why it cannot be aligned. */
    EVIDENCE_OTHER_TIME,
    EVIDENCE_OTHER_HOST,
    EVIDENCE_OTHER_BOOT,
    EVIDENCE_OTHER_RUN,
    EVIDENCE_UNKNOWN_CLOCK,
    EVIDENCE_NO_READINGS,
    EVIDENCE_CROSSING,
    /* Why it can. */
    EVIDENCE_ASSUMED, /* two processes at once, if they ran on the same boot */
    EVIDENCE_SAME_PROCESS,
    EVIDENCE_NESTING,
    EVIDENCE_SAME_BOOT
};

struct tie {
    enum evidence evidence;
    const struct readings *readings; /* the host's, if they are to convert the guest's times */
};

/* Error: TLD_E_MEMORY. */
tld_status weigh_evidence(struct tie *tie, const struct timing *guest, const struct timing *host);

static inline bool aligns(enum evidence evidence)
{
    return evidence >= EVIDENCE_ASSUMED;
}

#endif
