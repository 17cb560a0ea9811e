/* Turns CLOCK_MONOTONIC_RAW into CLOCK_MONOTONIC, by a trace's readings of both. */
#ifndef TLD_EXPORT_MERGE_READINGS_H
#define TLD_EXPORT_MERGE_READINGS_H

#include <tldecode/status.h>

#include "base/array.h"

struct reading {
    uint64_t monotonic;
    uint64_t raw;
};

/* All zero is none. Each is later than the one before, on both clocks. */
struct readings {
    TLD_ARRAY(struct reading) pairs;
};

/* Takes a label, and passes over it unless it is the next reading. Error: TLD_E_MEMORY. */
tld_status readings_take(struct readings *readings, const char *label);

/*
 * The clocks drift apart, so a time between two readings is interpolated. Any other keeps the
 * offset of the nearest, and with NULL for `readings` it is unchanged. Times keep their order.
 */
uint64_t readings_convert(const struct readings *readings, uint64_t raw);

#endif
