/* The values that instruments have given, gathered by test and key. */
#ifndef TLD_TRACE_PROFILER_RESULTS_H
#define TLD_TRACE_PROFILER_RESULTS_H

#include <tldecode/profiler.h>

#include "base/arena.h"
#include "base/array.h"

typedef struct tld_series {
    tld_result result;
    TLD_ARRAY(double) values;
} tld_series;

/* All zero is empty. */
typedef struct tld_results {
    TLD_ARRAY(tld_series) series;
    tld_arena text;
} tld_results;

/* `test` must last as long as the results. */
struct tld_readings {
    tld_results *results;
    const char *test;
    const char *id;
    bool whole_test;
    tld_status status; /* the first failure */
};

static inline tld_status tld_first_failure(tld_status first, tld_status second)
{
    return first != TLD_OK ? first : second;
}

/* Brings the statistics up to date. */
void tld_results_summarise(tld_results *results);
void tld_results_free(tld_results *results);

#endif
