/* Buffers the start of a connection until its content shows whether it carries the protocol. */
#ifndef TLD_INPUT_TCP_PROBE_H
#define TLD_INPUT_TCP_PROBE_H

#include "input/tcp_reassembly.h"

enum {
    PROBE_LIMIT = 256 << 10 /* a connection with no sign of the protocol by now is ignored */
};

struct backlog_entry {
    uint64_t size;
    const char *cause; /* of a loss; NULL for data */
    int side;
};

/* What both sides, 0 and 1, sent or lost, in order. One that is all zero is empty. */
struct backlog {
    TLD_ARRAY(struct backlog_entry) entries;
    tld_bytes bytes;
    size_t sent[2]; /* by each side, a gap counting as one byte */
};

/* `bytes` is the entry's data, or NULL for a loss. Error: TLD_E_MEMORY. */
tld_status backlog_add(struct backlog *backlog, struct backlog_entry entry, const uint8_t *bytes);

/* The memory that it takes. */
size_t backlog_cost(const struct backlog *backlog);

/* Gives each entry to its side's sink; a NULL sink is passed over. */
tld_status backlog_replay(const struct backlog *backlog,
                          const struct reassembly_sink *const sinks[2]);

/*
 * Parses what `side` sent, to see whether it is an application's stream. Unless `waiting` is NULL,
 * the out-of-order segments that it holds are parsed too. Error: TLD_E_MEMORY.
 */
tld_status backlog_probe(const struct backlog *backlog, int side, struct reassembly *waiting,
                         bool *is_application);

void backlog_free(struct backlog *backlog);

#endif
