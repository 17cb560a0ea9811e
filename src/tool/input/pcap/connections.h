/* Sorts TCP segments into connections, and gives a receiver those that carry the protocol. */
#ifndef TLD_INPUT_PCAP_CONNECTIONS_H
#define TLD_INPUT_PCAP_CONNECTIONS_H

#include "input/pcap/frame.h"
#include "input/receiver.h"

/* Only the protocol's own connections count towards these. */
enum {
    MOST_OPEN_CONNECTIONS = 1024,
    MOST_OUT_OF_ORDER = 64 << 20 /* bytes, in all connections together */
};

struct connections;

/* NULL without memory. */
struct connections *connections_new(const struct receiver *receiver);

/*
 * Takes a frame that was captured at `second`, on any clock.
 * Errors: what the receiver returned; TLD_E_MEMORY; E_REFUSED, past either limit above.
 */
tld_status connections_add(struct connections *table, const struct frame *frame, uint64_t second);

/* Delivers what is still held and closes every connection. Errors: as connections_add(). */
tld_status connections_finish(struct connections *table);

/* Whether any has carried the protocol. */
bool connections_found_any(const struct connections *table);

void connections_free(struct connections *table);

#endif
