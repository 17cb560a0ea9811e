/* Buffers the start of a connection until its content shows whether it carries the protocol. */
#ifndef TLD_INPUT_PCAP_PROBE_H
#define TLD_INPUT_PCAP_PROBE_H

#include "input/pcap/reassembly.h"

enum {
    PROBE_LIMIT = 256 << 10 /* a connection with no sign of the protocol by now is ignored */
};

/* What both sides, 0 and 1, sent or lost, in order. One that is all zero is empty. */
struct backlog {
    TLD_ARRAY(struct backlog_entry) entries;
    tld_bytes bytes;
    size_t cost;    /* the memory that it takes */
    size_t sent[2]; /* by each side, a gap counting as one byte */
};

/* Error: TLD_E_MEMORY. */
tld_status backlog_add(struct backlog *backlog, int side, struct stretch stretch);

/* Gives each entry to its side's sink; one that is all zero is passed over. */
tld_status backlog_replay(const struct backlog *backlog, const struct reassembly_sink sinks[2]);

/*
 * Parses what `side` sent, to see whether it is an application's stream. Unless `waiting` is NULL,
 * the out-of-order segments that it holds are parsed too. Error: TLD_E_MEMORY.
 */
tld_status backlog_probe(const struct backlog *backlog, int side, struct reassembly *waiting,
                         bool *is_application);

void backlog_free(struct backlog *backlog);

#endif
