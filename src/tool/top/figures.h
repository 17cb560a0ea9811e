/* The rates, latencies and shares of one application's window. They outlast its profile. */
#ifndef TLD_TOP_FIGURES_H
#define TLD_TOP_FIGURES_H

#include "base/arena.h"
#include "top/window.h"

struct network_figures {
    uint32_t number;     /* from 1 */
    uint64_t inferences; /* that were finished, the asynchronous ones too */
    uint64_t asynchronous;
    uint64_t failed;
    uint64_t unfinished;
    double rate;           /* inferences a second; NaN if the window has no length */
    tld_stats latency;     /* without `stddev`; the median and p95 are within 1% */
    uint64_t work;         /* the time of all its workloads */
    uint64_t unattributed; /* the part of that which has no layer */
    bool on_gpu;
};

struct layer_figures {
    uint32_t network; /* its number; 0 for a region outside any */
    uint32_t index;
    const char *name;
    const char *backend; /* this and the next are NULL if unknown */
    const char *op_type;
    uint64_t count;
    uint64_t total;
    uint64_t max;
    double share; /* a percentage of its network's work; NaN for a region */
};

/* All zero is empty. */
struct figures {
    uint64_t start; /* of the window, by the application's clock */
    uint64_t end;
    unsigned flaws;                             /* a set of enum flaw */
    TLD_ARRAY(struct network_figures) networks; /* this and the next list those that ran in it */
    TLD_ARRAY(struct layer_figures) layers;
    tld_arena text;
};

/*
 * Replaces `figures` with those of the window that ends `idle` ns after its latest work. `profile`
 * is the one that filled it. Error: TLD_E_MEMORY.
 */
tld_status figures_update(struct figures *figures, const struct window *window, uint64_t idle,
                          const tld_profile *profile);
void figures_free(struct figures *figures);

#endif
