/* Finds the protocol's TCP connections in a pcap or pcapng file. */
#ifndef TLD_INPUT_PCAP_PCAP_H
#define TLD_INPUT_PCAP_PCAP_H

#include "input/receiver.h"
#include "input/source.h"

/* As for a struct input_reader, in load/readers.h. */
bool pcap_probe(struct source *source);
tld_status pcap_read_connections(struct source *source, const struct receiver *receiver);

#endif
