/* Copies what a profile knows of its layers to their partners. Each can fail with TLD_E_MEMORY. */
#ifndef TLD_IMPORT_DETAILS_TRANSFER_H
#define TLD_IMPORT_DETAILS_TRANSFER_H

#include "import/details/clocks.h"

/* Operators, shapes and the like. `target` is the profile of the pairing's target. */
tld_status transfer_facts(const struct pairing *pairing, tld_profile *target);

/* For another run: which kernels each layer runs, without their times. */
tld_status transfer_kernel_names(const struct pairing *pairing, tld_profile *target);

/* For the same run: each run of a kernel, to the span that it was in. Sets its own `take_twin`. */
tld_status transfer_kernel_runs(struct clocks clocks, tld_profile *target);

/* Puts the runs in the order of their spans, as a profile must have them, after all transfers. */
tld_status sort_kernel_runs(tld_profile *target);

#endif
