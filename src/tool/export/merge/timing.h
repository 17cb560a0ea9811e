/* What a run says of its own time: when it was, by which clock, and on which boot. */
#ifndef TLD_EXPORT_MERGE_TIMING_H
#define TLD_EXPORT_MERGE_TIMING_H

#include "export/merge/readings.h"
#include "load/loader.h"

/* What the loader must provide. */
#define TIMING_NEEDS (NEED_PROFILE | NEED_SPANS | TLD_RECORD_LABEL)

/* In the order in which runs are aligned: each is likelier to find its place by an earlier one. */
enum producer {
    BY_TRACER,
    BY_ARMNN,
    BY_JSON_PROFILER
};

enum clock_kind {
    UNKNOWN_CLOCK,
    MONOTONIC_CLOCK,
    RAW_CLOCK
};

/* From one time to another. It is empty if it ends before it starts. */
struct extent {
    uint64_t start;
    uint64_t end;
};

#define NO_EXTENT ((struct extent){UINT64_MAX, 0})

struct timing {
    const struct run *run;
    enum producer producer;
    enum clock_kind clock; /* the one that its producer is known to use */
    bool is_made_up;       /* its times count from 0, because the file's own were of no use */
    struct extent extent;
    const char *boot; /* NULL if unknown */
    struct readings readings;
};

/* timing_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status timing_read(struct timing *timing, const struct run *run);
void timing_free(struct timing *timing);

/* As clock_gettime(2) calls it; NULL if it is unknown. */
const char *clock_name(enum clock_kind clock);

struct extent extent_of(const tld_span *span);
struct extent extent_union(struct extent a, struct extent b);
struct extent extent_convert(const struct readings *readings, struct extent extent);
bool extent_is_empty(struct extent extent);
bool extents_overlap(struct extent a, struct extent b);

#endif
