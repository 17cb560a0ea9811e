/*
 * Arm NN's counters. gatord keeps their values apart from the streams, among its own, and their
 * names in files that may come later. So they are gathered, and added to each stream at its end as
 * the packets that Arm NN would have sent.
 */
#ifndef TLD_INPUT_STREAMLINE_COUNTERS_H
#define TLD_INPUT_STREAMLINE_COUNTERS_H

#include "input/streamline/catalog.h"
#include "input/streamline/channels.h"

enum {
    MOST_READINGS = 4 << 20, /* each counts once for every application */
    MOST_CORES = 64
};

struct reading {
    uint64_t time; /* from the start of the capture */
    uint64_t key;
    uint32_t value;
    uint16_t core;
    bool fits; /* the value and the core are such as Arm NN can send */
};

/* All zero is empty. */
struct counters {
    struct catalog catalog;
    TLD_ARRAY(struct reading) readings;
    bool overflowed;
    bool has_start;
    uint64_t start; /* of the capture, on the applications' clock */
};

/* These take the current frame: a FRAME_SUMMARY, and a FRAME_COUNTERS. */
void counters_take_summary(struct counters *counters, struct frames *frames);
tld_status counters_take(struct counters *counters, struct frames *frames);

/* Gives them to each channel, and reports what is missing. Errors: TLD_E_MEMORY; the receiver's. */
tld_status counters_deliver(struct counters *counters, const struct channels *channels);

void counters_free(struct counters *counters);

#endif
