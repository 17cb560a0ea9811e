/* The built-in instruments. Each table's `user` is NULL if there was no memory for it. */
#ifndef TLD_TRACE_INSTRUMENTS_H
#define TLD_TRACE_INSTRUMENTS_H

#include <tldecode/profiler.h>

tld_instrument tld_wall_instrument(void);
tld_instrument tld_cpu_instrument(void);
tld_instrument tld_rusage_instrument(void);
tld_instrument tld_perf_instrument(void);

#endif
