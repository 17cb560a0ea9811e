/*
 * The runtimes that we turned profiling on in. The child of a fork inherits them without their
 * threads: nothing there empties their pools, and destroying one would wait for ever.
 */
#ifndef TLD_PRELOAD_RUNTIMES_H
#define TLD_PRELOAD_RUNTIMES_H

#include <stdbool.h>

void runtimes_add(const void *runtime, const void *pool);
void runtimes_remove(const void *runtime);

/* How many this process has created and not destroyed. */
int runtimes_count(void);

bool is_inherited(const void *runtime_or_pool);

#endif
