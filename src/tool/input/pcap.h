/* Finds the protocol's TCP connections in a pcap or pcapng file. */
#ifndef TLD_INPUT_PCAP_H
#define TLD_INPUT_PCAP_H

#include "input/receiver.h"
#include "input/source.h"

enum {
    PCAP_MAGIC = 4
};

struct traffic_filter {
    uint16_t port;          /* at either end; 0 for any */
    const char *expression; /* in libpcap's filter language, or NULL */
};

bool is_pcap(const uint8_t *head, size_t size);

/*
 * Reads `source` from its first byte to its end. Damage goes to the receiver's problems, under the
 * rule bad-container, and is no failure; nor is finding no connection.
 * Errors: what the receiver returned; TLD_E_MEMORY; and, each after a problem that gives the cause,
 * TLD_E_LIMIT, or TLD_E_INVALID for a filter, header or link type that cannot be used.
 */
tld_status pcap_read_connections(struct source *source, const struct traffic_filter *filter,
                                 const struct receiver *receiver);

#endif
