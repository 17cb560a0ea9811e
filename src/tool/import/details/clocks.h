/*
 * Tells whether a profile and a capture are of one run. GUIDs cannot, since they repeat from run to
 * run, and the two files have different clocks. But in one run their times nest: the profile's
 * inference holds the capture's, and the capture's span of a workload holds the profile's. So one
 * offset between the clocks must make all of them nest, which leaves another run no chance.
 */
#ifndef TLD_IMPORT_DETAILS_CLOCKS_H
#define TLD_IMPORT_DETAILS_CLOCKS_H

#include "import/details/pairing.h"

/* A profile's spans by inference: those of inference i are from starts[i] to starts[i + 1]. */
struct span_index {
    tld_id *spans;
    size_t *starts;
};

/* span_index_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status span_index_open(struct span_index *index, const tld_profile *profile);
void span_index_free(struct span_index *index);

/* Gets a span of the source, and the target's for the same run of the same workload. */
typedef tld_status twin_fn(void *user, tld_id source_span, tld_id target_span);

struct clocks {
    const struct pairing *pairing;
    const struct span_index *source_spans;
    const struct span_index *target_spans;
    int64_t *effort;    /* as for pair_chains() */
    twin_fn *take_twin; /* called only for the same run; may be NULL */
    void *user;
};

/*
 * Finds whether each finished inference of the target is one of the source's.
 * Errors: TLD_E_MEMORY; what `take_twin` returned.
 */
tld_status compare_clocks(const struct clocks *clocks, bool *is_same_run);

#endif
