/* Reads the link, IP and TCP headers of a captured frame. Checksums are never verified. */
#ifndef TLD_INPUT_PCAP_FRAME_H
#define TLD_INPUT_PCAP_FRAME_H

#include "input/pcap/reassembly.h"

enum {
    ENDPOINT_TEXT = 56
};

/* It has no padding, so it can be compared as bytes. */
struct endpoint {
    uint8_t address[16];
    uint16_t port;
    uint16_t ip_version;
};

struct frame {
    struct endpoint from, to;
    struct segment segment; /* it points into the captured bytes */
    uint32_t acknowledgement;
    bool ack;
    bool rst;
};

struct link_layer;

/* For one of libpcap's DLT_ values; NULL if that cannot be read. */
const struct link_layer *link_layer_of(int type);

/* Reads the `captured` bytes of a frame that had `length`. False unless it is TCP. */
bool frame_read(struct frame *frame, const struct link_layer *link, const uint8_t *bytes,
                uint32_t captured, uint32_t length);

/* Like "10.0.0.2:4711" or "[::1]:4711". */
void endpoint_format(const struct endpoint *endpoint, char text[ENDPOINT_TEXT]);

#endif
