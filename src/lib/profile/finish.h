/* The steps of tld_profile_finish(), in their order. Each can fail with TLD_E_MEMORY. */
#ifndef TLD_PROFILE_FINISH_H
#define TLD_PROFILE_FINISH_H

#include "profile/store.h"

/* Gives each network its lists, and each layer its label. */
tld_status tld_arrange(tld_profile *profile, uint64_t skip);
tld_status tld_measure_overhead(tld_profile *profile);
tld_status tld_measure(tld_profile *profile);
tld_status tld_advise(tld_profile *profile);

#endif
