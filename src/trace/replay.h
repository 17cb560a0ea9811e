/* Pairs the edges that threads have recorded, numbers the regions, and calls the recorder. */
#ifndef TLD_TRACE_REPLAY_H
#define TLD_TRACE_REPLAY_H

#include <stdatomic.h>
#include <tldecode/trace.h>

#include "base/array.h"
#include "base/problem.h"

typedef enum tld_record_type {
    TLD_NESTED_BEGIN,
    TLD_NESTED_END,
    TLD_MANUAL_BEGIN,
    TLD_MANUAL_END,
    TLD_USAGE_READING
} tld_record_type;

/* Followed by its label and a NUL, or by a tld_usage, padded to a multiple of eight bytes. */
typedef struct tld_record {
    uint64_t timestamp;
    uint32_t depth; /* of a nested region, from 1; 0 for an end with nothing to end */
    uint16_t size;  /* with what follows */
    uint8_t type;
    bool truncated; /* the label was longer */
} tld_record;

typedef struct tld_open_region {
    uint64_t region;
    uint64_t parent;
    uint32_t depth;
    size_t label; /* where it starts among the list's labels */
} tld_open_region;

typedef struct tld_open_list {
    TLD_ARRAY(tld_open_region) regions; /* the oldest first */
    tld_bytes labels;
} tld_open_list;

/* What is open on one thread. It and its lists live in pages. */
typedef struct tld_traced_thread {
    uint64_t thread_id;
    tld_open_list nested;
    tld_open_list manual;
    struct tld_traced_thread *next_ended;
} tld_traced_thread;

typedef struct tld_replay {
    tld_recorder recorder;
    tld_problem_sink problems;
    tld_status status; /* the first failure */
    uint64_t regions;
    uint64_t unpaired;
    bool warned_of_truncation;
    bool warned_of_skipping;
    bool warned_of_depth;
    atomic_size_t steps; /* changes as long as the recorder takes events; any thread may read it */
} tld_replay;

void tld_replay_records(tld_replay *replay, tld_traced_thread *thread, const unsigned char *data,
                        size_t size);

/* Ends what is still open at `time`, and frees the thread. */
void tld_replay_thread_end(tld_replay *replay, tld_traced_thread *thread, uint64_t time);

void tld_replay_flush(tld_replay *replay);

/* Sums up, and closes the recorder. `dropped` events never arrived. */
void tld_replay_close(tld_replay *replay, uint64_t dropped);

#endif
