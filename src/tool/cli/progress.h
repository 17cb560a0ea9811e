/* A progress bar on stderr, for inputs that take over a second. */
#ifndef TLD_CLI_PROGRESS_H
#define TLD_CLI_PROGRESS_H

#include <stdint.h>

/* All zero is the start. */
struct progress {
    uint64_t next_update_ns;
};

/* `total` is 0 if it is not known. clear_status() removes the bar. */
void progress_update(struct progress *progress, uint64_t done, uint64_t total);

#endif
