/* What a profiler holds, for the files that drive it and that print it. */
#ifndef TLD_TRACE_PROFILER_STORE_H
#define TLD_TRACE_PROFILER_STORE_H

#include "trace/profiler_results.h"

/* A test holds iterations, and the two start, stop and are read in the same way. */
typedef enum tld_level {
    TLD_LEVEL_IDLE,
    TLD_LEVEL_TEST,
    TLD_LEVEL_ITERATION
} tld_level;

typedef struct tld_instrument_slot {
    tld_instrument table;
    const char *header;
} tld_instrument_slot;

struct tld_profiler {
    TLD_ARRAY(tld_instrument_slot) instruments;
    tld_results results;
    tld_arena text;
    const char *test;
    tld_level level; /* the innermost that has started */
};

#endif
