/* A packet's two header words: what they say, and how far they can be believed. */
#ifndef TLD_WIRE_HEADER_H
#define TLD_WIRE_HEADER_H

#include <tldecode/wire.h>

#define TLD_MAGIC 0x45495434U
#define TLD_SEQUENCE_BIT 0x01000000U

enum {
    TLD_HEADER_SIZE = 8,
    TLD_MAGIC_END = TLD_HEADER_SIZE + 4,
    TLD_USUAL_PACKET = 4096, /* the largest that Arm NN sends, header included */
    TLD_METADATA_HEAD = 40,
    TLD_COUNTER_HEAD = 24,
    TLD_DIRECTORY_HEAD = 7,
    TLD_SAMPLE_PAIR = 6,
};

typedef struct tld_header {
    uint32_t word;
    uint32_t length;
    tld_packet_kind kind;
    bool has_sequence;
    bool stray_bits; /* set where the protocol has none */
} tld_header;

/* Reads TLD_HEADER_SIZE bytes. */
tld_header tld_read_header(const uint8_t *bytes, bool big_endian);

uint32_t tld_packet_word(tld_packet_kind kind);

/* Whether the packet is one that only a recorder sends. */
bool tld_is_command(tld_packet_kind kind);

/* Whether a packet of this kind can have a payload of this length. */
bool tld_length_fits(tld_packet_kind kind, uint32_t length);

#endif
