/* What the parser offers to this project's own analyses, beyond the public callbacks. */
#ifndef TLD_WIRE_HOOKS_H
#define TLD_WIRE_HOOKS_H

#include <tldecode/parser.h>

#include "wire/header.h"
#include "wire/layout.h"

/* As tld_parser_on_end(), but these run ahead of its callbacks, and always in this order. */
tld_status tld_parser_on_end_resolve(tld_parser *parser, tld_stream_fn *fn, void *user);
tld_status tld_parser_on_end_profile(tld_parser *parser, tld_stream_fn *fn, void *user);
tld_status tld_parser_on_end_audit(tld_parser *parser, tld_stream_fn *fn, void *user);

/* Bytes that could not be read. A stretch can come in several pieces, and then its problem. */
typedef struct tld_skipped {
    uint64_t offset;
    tld_chunk bytes;
} tld_skipped;

typedef tld_status tld_skipped_fn(void *user, const tld_skipped *skipped);
tld_status tld_parser_on_skipped(tld_parser *parser, tld_skipped_fn *fn, void *user);

/* Each message that a parser delivers is the start of one of these. */
typedef struct tld_wire_message {
    tld_message message;
    const tld_plan *plan;
    tld_chunk bytes;
} tld_wire_message;

static inline const tld_wire_message *tld_wire_message_of(const tld_message *message)
{
    return (const tld_wire_message *)message;
}

/* Each packet that a parser delivers has its header just before its payload. */
static inline const uint8_t *tld_packet_bytes(const tld_packet *packet)
{
    return packet->payload - TLD_HEADER_SIZE;
}

/* An object that the analyses of one stream share. All zero is none. */
typedef struct tld_shared {
    void *object;
    void (*release)(void *object);
} tld_shared;

/* The parser releases what is stored here at the next stream, or when it is cleared or freed. */
tld_shared *tld_parser_shared(tld_parser *parser);

static inline void tld_shared_release(tld_shared *shared)
{
    if (shared->object)
        shared->release(shared->object);
    *shared = (tld_shared){0};
}

#endif
