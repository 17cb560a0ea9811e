/*
 * The push parser: give it a stream's bytes in any split and it calls what you registered.
 *
 * It does no I/O and allocates nothing for a message. Damage is no reason to stop: the parser
 * reports a problem, finds the next true packet and goes on. One parser serves one thread at a
 * time; parsers share nothing.
 */
#ifndef TLDECODE_PARSER_H
#define TLDECODE_PARSER_H

#include <tldecode/status.h>
#include <tldecode/wire.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    TLD_MAX_CALLBACKS = 8,       /* of each kind */
    TLD_MAX_PACKET = 16 << 20,   /* a longer payload is taken for damage */
    TLD_MAX_WAITING = 8 << 20,   /* bytes of messages held until their directory comes */
    TLD_MAX_PREAMBLE = 32 << 20, /* bytes searched for the first packet */
    TLD_MAX_DECLARATIONS = 4096, /* in one stream */
    TLD_MAX_ARGUMENTS = 64       /* in one declaration */
};

typedef struct tld_parser tld_parser;

/* What the parser has read of the current stream. Later releases may append fields. */
typedef struct tld_stream_info {
    uint64_t start; /* where it begins among all the bytes fed */
    uint64_t bytes;
    uint64_t packets;
    uint64_t messages;
    bool big_endian;
} tld_stream_info;

typedef struct tld_chunk {
    const uint8_t *data;
    size_t size;
} tld_chunk;

/*
 * A callback returns TLD_OK to go on. Anything else, such as TLD_STOP, ends the parse for good, and
 * this and every later call that feeds the parser returns it. What a callback is given lasts until
 * it returns. It must not feed, finish or free its parser.
 */
typedef tld_status tld_label_fn(void *user, const tld_label *label);
typedef tld_status tld_entity_fn(void *user, const tld_entity *entity);
typedef tld_status tld_event_class_fn(void *user, const tld_event_class *event_class);
typedef tld_status tld_event_fn(void *user, const tld_event *event);
typedef tld_status tld_relationship_fn(void *user, const tld_relationship *relationship);
typedef tld_status tld_message_fn(void *user, const tld_message *message);
typedef tld_status tld_packet_fn(void *user, const tld_packet *packet);
typedef tld_status tld_metadata_fn(void *user, const tld_metadata *metadata);
typedef tld_status tld_directory_fn(void *user, const tld_directory *directory);
typedef tld_status tld_counter_directory_fn(void *user, const tld_counter_directory *directory);
typedef tld_status tld_selection_fn(void *user, const tld_selection *selection);
typedef tld_status tld_sample_fn(void *user, const tld_sample *sample);
typedef tld_status tld_bytes_fn(void *user, const tld_chunk *bytes);
typedef tld_status tld_stream_fn(void *user, const tld_stream_info *stream);

/* Returns NULL without memory. */
tld_parser *tld_parser_new(void);
void tld_parser_free(tld_parser *parser);

/*
 * Each of these adds a callback; those of one kind run in the order added. A record that nobody
 * asked for is checked and skipped.
 * Errors: TLD_E_LIMIT past TLD_MAX_CALLBACKS; TLD_E_INVALID if `fn` is NULL.
 */
tld_status tld_parser_on_label(tld_parser *parser, tld_label_fn *fn, void *user);
tld_status tld_parser_on_entity(tld_parser *parser, tld_entity_fn *fn, void *user);
tld_status tld_parser_on_event_class(tld_parser *parser, tld_event_class_fn *fn, void *user);
tld_status tld_parser_on_event(tld_parser *parser, tld_event_fn *fn, void *user);
tld_status tld_parser_on_relationship(tld_parser *parser, tld_relationship_fn *fn, void *user);
/* Every message with all its arguments, ahead of the five above: the way to read any other kind. */
tld_status tld_parser_on_message(tld_parser *parser, tld_message_fn *fn, void *user);
/* Every whole packet, unknown ones too, ahead of the callbacks for what it holds. */
tld_status tld_parser_on_packet(tld_parser *parser, tld_packet_fn *fn, void *user);
tld_status tld_parser_on_metadata(tld_parser *parser, tld_metadata_fn *fn, void *user);
/* Each timeline directory that was sent; a layout that the parser infers is not passed on. */
tld_status tld_parser_on_directory(tld_parser *parser, tld_directory_fn *fn, void *user);
tld_status tld_parser_on_counter_directory(tld_parser *parser, tld_counter_directory_fn *fn,
                                           void *user);
tld_status tld_parser_on_selection(tld_parser *parser, tld_selection_fn *fn, void *user);
tld_status tld_parser_on_sample(tld_parser *parser, tld_sample_fn *fn, void *user);
tld_status tld_parser_on_problem(tld_parser *parser, tld_problem_fn *fn, void *user);
/* Every byte that is fed, once and in order, as soon as it is known which stream it belongs to. */
tld_status tld_parser_on_bytes(tld_parser *parser, tld_bytes_fn *fn, void *user);
/*
 * The stream is over and everything in it has been delivered. Attached names and profiles are
 * complete by then, whether they were attached before this callback was added or after.
 */
tld_status tld_parser_on_end(tld_parser *parser, tld_stream_fn *fn, void *user);
/*
 * Another stream starts, as where captures were joined; the end of the last has been delivered. Its
 * GUIDs collide with that one's, so this is the time to stop, or to register a new model.
 */
tld_status tld_parser_on_next_stream(tld_parser *parser, tld_stream_fn *fn, void *user);

/* Removes every callback but those for the next stream, from which it may be called. */
void tld_parser_clear(tld_parser *parser);

/*
 * Parses the next `size` bytes. The parser copies what it still needs of them. An error ends the
 * parse for good.
 * Errors: what a callback returned; TLD_E_MEMORY; TLD_E_LIMIT, after a problem that names the
 * limit; TLD_E_FORMAT if the first TLD_MAX_PREAMBLE bytes hold no packet; TLD_E_INVALID after
 * tld_parser_finish().
 */
tld_status tld_parser_feed(tld_parser *parser, const void *data, size_t size);

/*
 * Says that `size` bytes, or an unknown number if it is 0, are missing at this point, so that no
 * packet is pieced together across the gap. The problem that it reports quotes `cause`.
 * Errors: as tld_parser_feed().
 */
tld_status tld_parser_skip(tld_parser *parser, uint64_t size, const char *cause);

/*
 * Says that the input is over: delivers what was held back and reports a cut packet. Damage alone
 * still returns TLD_OK, since it went to the problem callbacks.
 * Errors: as tld_parser_feed(); TLD_E_FORMAT if no packet was ever found.
 */
tld_status tld_parser_finish(tld_parser *parser);

/* In a callback: where the message or packet being delivered starts in its stream. */
uint64_t tld_parser_offset(const tld_parser *parser);

/* The parser owns the result, and keeps it current between packets. */
const tld_stream_info *tld_parser_stream(const tld_parser *parser);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
