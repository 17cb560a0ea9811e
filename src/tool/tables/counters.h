/* Counters: as declared, as sampled, and summed up. */
#ifndef TLD_TABLES_COUNTERS_H
#define TLD_TABLES_COUNTERS_H

#include "tables/table.h"

/* False if it stayed at 0, or is Arm NN's own count of networks, backends or inferences. */
bool counter_says_something(const tld_series *series);

#endif
