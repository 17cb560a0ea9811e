/* The one way in: recognises an input by its content and unwraps it to bare streams. */
#ifndef TLD_INPUT_INPUT_H
#define TLD_INPUT_INPUT_H

#include <tldecode/profile.h>

#include "input/pcap.h"

struct input {
    struct traffic_filter filter;
    struct receiver receiver;
    tld_profile *profile; /* what a JSON profile is read into; with NULL it is only recognised */
    /* What input_read() found. */
    bool is_pcap;
    bool is_json;
    bool is_empty;
};

/*
 * Reads `source` to its end and leaves it open. Damage and errors are as for
 * pcap_read_connections().
 */
tld_status input_read(struct input *input, struct source *source);

#endif
