/* The encoder's state, and the writing of integers, strings and headers that its parts share. */
#ifndef TLD_WIRE_EMITTER_H
#define TLD_WIRE_EMITTER_H

#include <tldecode/encoder.h>

#include "wire/cursor.h"
#include "wire/header.h"
#include "wire/layout.h"

struct tld_encoder {
    tld_bytes out;
    tld_status status; /* the first failure in what is being written */
    bool big_endian;
    bool numbered;
    uint32_t sequence;
    tld_layout layout;
    uint32_t known[TLD_MESSAGE_OTHER]; /* the plan of each known message: its index plus one */
    bool packet_open;                  /* a message packet that can take more */
    size_t packet_start;
};

/* Writes eight bytes, of which the first `width` hold the value. */
static inline void tld_store(uint8_t *bytes, uint64_t value, unsigned width, bool big_endian)
{
    const uint64_t aligned = big_endian ? value << (64 - 8 * width) : value;
    const uint64_t ordered = tld_load64((const uint8_t *)&aligned, big_endian);
    memcpy(bytes, &ordered, sizeof ordered);
}

void tld_encoder_fail(tld_encoder *encoder, tld_status status);
void tld_write_bytes(tld_encoder *encoder, const void *data, size_t size);
void tld_write_integer(tld_encoder *encoder, uint64_t value, unsigned width);
void tld_write_string(tld_encoder *encoder, const char *text, size_t length);
void tld_write_text(tld_encoder *encoder, const char *text);

static inline void tld_write32(tld_encoder *encoder, uint64_t value)
{
    tld_write_integer(encoder, value, 4);
}

/* A word of two 16-bit fields; TLD_E_LIMIT if the upper, which may be a count, is too large. */
void tld_write_halves(tld_encoder *encoder, size_t upper, uint16_t lower);

/* Overwrites the word written at `at`. */
void tld_patch32(tld_encoder *encoder, size_t at, size_t value);

/* Starts a packet, and returns the position to end it with. */
size_t tld_begin_packet(tld_encoder *encoder, uint32_t word);

/* Fills in the length, or takes the packet back if anything in it failed. */
tld_status tld_end_packet(tld_encoder *encoder, size_t start);

/* Returns and clears any failure, having dropped what was written from `start` on. */
tld_status tld_settle(tld_encoder *encoder, size_t start);

#endif
