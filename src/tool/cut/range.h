/* Which inferences of each network to keep, by their numbers. */
#ifndef TLD_CUT_RANGE_H
#define TLD_CUT_RANGE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define NO_LAST_INFERENCE UINT64_MAX

struct inference_range {
    uint64_t first; /* from 1 */
    uint64_t last;
};

/* Reads "A-B", "A", "A-" or "-B". Error: E_REFUSED, also for a range that is empty. */
tld_status parse_inference_range(const char *text, struct inference_range *range,
                                 struct error *error);

static inline bool range_holds(struct inference_range range, uint64_t number)
{
    return range.first <= number && number <= range.last;
}

#endif
