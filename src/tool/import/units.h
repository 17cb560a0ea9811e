/* The units of time that profilers print. */
#ifndef TLD_IMPORT_UNITS_H
#define TLD_IMPORT_UNITS_H

#include <stdint.h>

#include "import/slice.h"

/* Of "ns", "us", "ms" or "s". It is 0 for anything else. */
uint64_t nanoseconds_in(struct slice unit);

#endif
