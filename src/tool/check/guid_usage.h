/* How a run's inferences use up GUIDs, which says what a gap in them can mean. */
#ifndef TLD_CHECK_GUID_USAGE_H
#define TLD_CHECK_GUID_USAGE_H

#include "base/array.h"
#include "check/audit.h"

struct inference_start {
    tld_guid guid;
    tld_id thread;   /* its id plus one, or 0 if unknown */
    uint32_t unsent; /* the most GUIDs that it can take and never send */
};

typedef TLD_ARRAY(struct inference_start) start_list;

/* Appends those of the inferences that a profile holds. Error: TLD_E_MEMORY. */
tld_status list_starts(start_list *starts, const tld_profile *profile);

/* One pass through the starts. */
struct guid_usage {
    start_list starts;    /* by GUID; borrowed */
    size_t threads;       /* that they ran on */
    size_t passed;        /* starts, by guid_usage_unsent() */
    uint32_t *by_thread;  /* the `unsent` of each one's latest inference */
    uint64_t most_unsent; /* their sum */
    uint64_t unsent;      /* no more than that, less what was spent */
};

/* Sorts the starts. Free `usage` even after the error, which is TLD_E_MEMORY. */
tld_status guid_usage_init(struct guid_usage *usage, start_list starts);
void guid_usage_free(struct guid_usage *usage);

/* How many GUIDs from `guid` on may belong to asynchronous inferences. `guid` must not go back. */
uint64_t guid_usage_unsent(struct guid_usage *usage, tld_guid guid);

/* Says that some of those have been found missing. */
static inline void guid_usage_spend(struct guid_usage *usage, uint64_t count)
{
    usage->unsent -= count;
}

/* The mean number of GUIDs from one inference to the next where none are lost, or 0 if unknown. */
uint64_t guid_usage_stride(const struct guid_usage *usage, const struct loss *losses, size_t count);

#endif
