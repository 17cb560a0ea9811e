/* Keeps the start of a connection until its content shows whether it carries the protocol. */
#ifndef TLD_INPUT_TCP_PROBE_H
#define TLD_INPUT_TCP_PROBE_H

#include "input/tcp_reassembly.h"

enum {
    PREFIX_SEARCHED = 256 << 10
};

/* What both sides, 0 and 1, sent or lost, in order. One that is all zero is empty. */
struct prefix {
    TLD_ARRAY(struct prefix_entry) entries;
    tld_bytes bytes;
    size_t sent[2]; /* by each side, a gap counting as one byte */
};

tld_status prefix_add_data(struct prefix *prefix, int side, const uint8_t *bytes, size_t size);
tld_status prefix_add_loss(struct prefix *prefix, int side, uint64_t size, const char *cause);

/* The memory that it takes. */
size_t prefix_cost(const struct prefix *prefix);

/* Gives each entry to its side's sink; a NULL sink is passed over. */
tld_status prefix_replay(const struct prefix *prefix, const struct reassembly_sink *const sinks[2]);

/* Whether what `side` sent, then what `waiting` holds unless it is NULL, is an application's. */
tld_status prefix_probe(const struct prefix *prefix, int side, struct reassembly *waiting,
                        bool *is_application);

void prefix_free(struct prefix *prefix);

#endif
