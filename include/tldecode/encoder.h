/*
 * The encoder: packets and messages in, a stream's bytes out, in a buffer that you drain.
 *
 * Unless it says otherwise, a function that adds to the stream returns TLD_E_MEMORY, TLD_E_LIMIT
 * for a packet or a count too large for its field, or TLD_E_INVALID for a value that the layout
 * cannot hold. It then adds nothing, and the encoder remains usable.
 */
#ifndef TLDECODE_ENCODER_H
#define TLDECODE_ENCODER_H

#include <tldecode/status.h>
#include <tldecode/wire.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum tld_encoder_flag {
    TLD_ENCODE_BIG_ENDIAN = 1 << 0,
    TLD_ENCODE_SEQUENCE = 1 << 1 /* number the message packets, from 0 */
};

typedef struct tld_encoder tld_encoder;

/* `flags` is a set of enum tld_encoder_flag. Returns NULL without memory. */
tld_encoder *tld_encoder_new(unsigned flags);
void tld_encoder_free(tld_encoder *encoder);

/*
 * Closes the open message packet and returns all the bytes since the last call. The encoder owns
 * them, and they last until it is next used.
 */
const uint8_t *tld_encoder_take(tld_encoder *encoder, size_t *size);

/* Messages share a packet up to 4,096 bytes, as Arm NN's do. This starts a new one sooner. */
void tld_encoder_end_packet(tld_encoder *encoder);

/*
 * Lays out later messages by `directory` without sending it. An encoder starts with
 * tld_standard_directory(). It copies what it needs, and on failure keeps the layout that it had.
 */
tld_status tld_encoder_use_directory(tld_encoder *encoder, const tld_directory *directory);

/* Sends a timeline directory (whole, unlike Arm NN's), and lays out later messages by it. */
tld_status tld_encode_directory(tld_encoder *encoder, const tld_directory *directory);
tld_status tld_encode_metadata(tld_encoder *encoder, const tld_metadata *metadata);
tld_status tld_encode_counter_directory(tld_encoder *encoder,
                                        const tld_counter_directory *directory);
tld_status tld_encode_selection(tld_encoder *encoder, const tld_selection *selection);
tld_status tld_encode_sample(tld_encoder *encoder, const tld_sample *sample);
/* A packet with no payload: acknowledge, request directories, activate, deactivate or end. */
tld_status tld_encode_command(tld_encoder *encoder, tld_packet_kind kind);
/* Any packet, from its header's first word and its payload. */
tld_status tld_encode_packet(tld_encoder *encoder, uint32_t word, const void *payload, size_t size);

/*
 * The five messages. A field that the layout lacks is left out, and an extra argument is zero or
 * empty. Further error: TLD_E_UNKNOWN if the directory does not declare the message.
 */
tld_status tld_encode_label(tld_encoder *encoder, const tld_label *label);
tld_status tld_encode_entity(tld_encoder *encoder, const tld_entity *entity);
tld_status tld_encode_event_class(tld_encoder *encoder, const tld_event_class *event_class);
tld_status tld_encode_event(tld_encoder *encoder, const tld_event *event);
tld_status tld_encode_relationship(tld_encoder *encoder, const tld_relationship *relationship);

/*
 * Any message, by its declaration's id, with a value for each declared argument; their `name` and
 * `type` are not read. Further error: TLD_E_UNKNOWN if the id is not declared.
 */
tld_status tld_encode_message(tld_encoder *encoder, uint32_t id, const tld_argument *arguments,
                              size_t count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
