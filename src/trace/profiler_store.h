/* What a profiler holds, for the files that drive it, feed it and print it. */
#ifndef TLD_TRACE_PROFILER_STORE_H
#define TLD_TRACE_PROFILER_STORE_H

#include <tldecode/profiler.h>

#include "base/arena.h"
#include "base/array.h"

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

/* The values that one key has had in one test. */
typedef struct tld_series {
    tld_result result;
    TLD_ARRAY(double) values;
} tld_series;

struct tld_profiler {
    TLD_ARRAY(tld_instrument_slot) instruments;
    TLD_ARRAY(tld_series) series;
    tld_arena text;
    const char *test;
    tld_level level; /* the innermost that has started */
};

struct tld_readings {
    tld_profiler *profiler;
    const char *id;
    bool whole_test;
    tld_status status; /* the first failure */
};

static inline tld_status tld_first_failure(tld_status first, tld_status second)
{
    return first != TLD_OK ? first : second;
}

/* Brings the statistics up to date. */
void tld_profiler_summarise(tld_profiler *profiler);

/* The built-in instruments. Each table's `user` is NULL if there was no memory for it. */
tld_instrument tld_wall_instrument(void);
tld_instrument tld_cpu_instrument(void);
tld_instrument tld_rusage_instrument(void);
tld_instrument tld_perf_instrument(void);
/* The same, with another folder in the place of sysfs. The text is not copied. */
tld_instrument tld_perf_instrument_of(const char *pmu_folder);

#endif
