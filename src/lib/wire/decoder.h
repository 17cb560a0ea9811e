/* The parser's second half: whole packets in, callbacks out. */
#ifndef TLD_WIRE_DECODER_H
#define TLD_WIRE_DECODER_H

#include "base/problem.h"
#include "wire/callbacks.h"
#include "wire/cursor.h"
#include "wire/hooks.h"
#include "wire/layout.h"

/* What is known of the current stream. All zero is how a stream starts. */
typedef struct tld_stream_state {
    tld_stream_info info;
    tld_layout layout;
    bool has_layout;
    bool has_metadata;
    uint32_t pid;
    bool acknowledged; /* a directory has come, which is the application's answer */
    struct {
        bool seen;
        uint32_t next;
    } sequences[UINT8_MAX + 1];         /* by stream id */
    bool samples_look_like_directories; /* as in Arm NN 19.11 */
    tld_bytes waiting;                  /* message packets that came before their directory */
    tld_shared shared;
} tld_stream_state;

typedef struct tld_decoder {
    tld_callbacks callbacks;
    tld_problem_sink problems; /* leads to the problem callbacks */
    tld_stream_state stream;
    uint64_t offset;   /* of what is being delivered */
    tld_arena scratch; /* for the packet being delivered */
    tld_argument arguments[TLD_MAX_ARGUMENTS];
} tld_decoder;

/* Why some bytes cannot be read. */
typedef struct tld_fault {
    tld_rule rule;
    uint64_t offset;
    char cause[160];
} tld_fault;

void tld_set_fault(tld_fault *fault, tld_rule rule, uint64_t offset, const char *format, ...)
    TLD_PRINTF(4, 5) TLD_COLD;

/* Reports a fault together with the number of bytes that it cost. */
tld_status tld_report_fault(tld_decoder *decoder, const tld_fault *fault, uint64_t skipped);

/* The same where all those bytes are at hand, and have not been delivered as skipped. */
tld_status tld_skip(tld_decoder *decoder, const tld_fault *fault, tld_chunk bytes);

/* Delivers a packet. If its messages break off, `fault` is set, and so its offset is not 0. */
tld_status tld_decode_packet(tld_decoder *decoder, tld_packet *packet, tld_fault *fault);

/* Delivers what still waits, and then the end of the stream. */
tld_status tld_decode_end(tld_decoder *decoder);

/* Forgets the stream; the callbacks stay. */
void tld_decoder_reset(tld_decoder *decoder);

/* Delivers the messages that start at `offset`, and sets `fault` at one that cannot be read. */
tld_status tld_deliver_messages(tld_decoder *decoder, tld_cursor in, uint64_t offset,
                                tld_fault *fault);

/* Whether the first `count` messages, or all if they are fewer, can be read by `layout`. */
bool tld_messages_fit(const tld_layout *layout, tld_cursor in, size_t count);

/* Keeps a packet's messages, which start at `offset`. At TLD_MAX_WAITING it releases them all. */
tld_status tld_wait_for_directory(tld_decoder *decoder, tld_cursor messages, uint64_t offset);

/* Delivers what waits. If no directory has come, it infers the layout and says so. */
tld_status tld_release_waiting(tld_decoder *decoder);

#endif
