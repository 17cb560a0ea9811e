/* What is shown at one moment: the figures of every application, and what they lack. */
#ifndef TLD_TOP_SNAPSHOT_H
#define TLD_TOP_SNAPSHOT_H

#include "top/monitor.h"

struct network_row {
    const struct application *application;
    const struct network_figures *network; /* NULL in the one row of an application at rest */
};

struct layer_row {
    const struct application *application;
    const struct layer_figures *layer;
};

/* All zero is empty. It points into the monitor, and is good until that is next fed or updated. */
struct snapshot {
    uint64_t number; /* from 1 */
    const struct monitor *monitor;
    TLD_ARRAY(struct network_row) networks;
    TLD_ARRAY(struct layer_row) layers; /* the heaviest first */
    struct problem_log notes;
};

/* Updates the monitor, and replaces the snapshot with the next. Error: TLD_E_MEMORY. */
tld_status snapshot_take(struct snapshot *snapshot, struct monitor *monitor, uint64_t now);
void snapshot_free(struct snapshot *snapshot);

#endif
