/* What the global collector needs beyond the public functions. */
#ifndef TLD_TRACE_COLLECTOR_H
#define TLD_TRACE_COLLECTOR_H

#include <stdbool.h>
#include <stdint.h>

/* Closes that collector unless another thread is at it, and waits for its end. Frees nothing. */
void tld_finish_collector(unsigned id);

/*
 * The same for that collector and every other that is closing. False if it gave up on a recorder
 * that took no event for `patience` nanoseconds.
 */
bool tld_finish_collectors(unsigned id, uint64_t patience);

#endif
