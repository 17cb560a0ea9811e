/* What turns a filled profile into a finished one. Only this folder uses it. */
#ifndef TLD_PROFILE_FINISH_H
#define TLD_PROFILE_FINISH_H

#include "profile/store.h"

/* The steps of tld_profile_finish(), in their order. Each can fail with TLD_E_MEMORY. */
tld_status tld_arrange(tld_profile *profile, uint64_t skip); /* makes the lists and labels */
tld_status tld_name_operators(tld_profile *profile);
void tld_sum_up_macs(tld_profile *profile);
tld_status tld_file_kernel_runs(tld_profile *profile);
tld_status tld_measure(tld_profile *profile);
tld_status tld_measure_stages(tld_profile *profile);
tld_status tld_report_asynchronous(tld_profile *profile);
tld_status tld_advise(tld_profile *profile);

/* The part of tld_measure() that puts the summaries in their places. */
tld_status tld_apply_summaries(tld_profile *profile);

/* The part of tld_settle_spans() that gives the inferences from `first` on their overhead. */
tld_status tld_measure_overhead(tld_profile *profile, tld_id first);

/* The parts of tld_advise() that have a file of their own. Each is about one network. */
typedef tld_status tld_advice_fn(const tld_profile *profile, const tld_network *network,
                                 const tld_problem_sink *sink);
tld_advice_fn tld_advise_on_untimed_work, tld_advise_on_drift, tld_advise_on_fallback;

#endif
