/* Bytes to test with: streams spelled out field by field, and real captures. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include <tldecode/tldecode.h>

/* Starts as {0}. A NUL follows whatever has been added, so text can be read in place. */
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} bytes;

void bytes_add(bytes *to, const void *data, size_t size);
void bytes_printf(bytes *to, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *bytes_text(const bytes *from);
void bytes_free(bytes *buffer);

/* A tld_write_fn that adds to the `bytes` at `to`. */
tld_status collect(void *to, const void *data, size_t size);

/* Fails with the offset of the first difference, and what follows it. */
void assert_same_bytes(const char *what, const bytes *actual, const bytes *expected);

/* `name` and `suffix` make a path under captures/. */
bytes read_capture(const char *name, const char *suffix);

/*
 * Turns a list of fields into bytes, with no help from the library:
 *
 *   7 0x10   a u32           'text'   a string with its length and padding
 *   7.1      a u8            <text>   a C string
 *   7.2      a u16           { ... }  a payload, after its length
 *   7.8      a u64           ~        drops the last four bytes
 */
bytes assemble(const char *fields, bool big_endian);

/* 48 bytes of stream metadata for pid 77, with no strings and no version table. */
#define METADATA "0 { 0x45495434 0x400000 4096 77 0 0 0 0 0 0 } "

/* A timeline directory's packet, whole or four bytes short as Arm NN sends it. */
#define DIRECTORY(fields) "0x04000000 { " fields " } "
#define SHORT_DIRECTORY(fields) DIRECTORY(fields " ~")
#define MESSAGES(fields) " 0x04010000 { " fields " } "

#define COMMON_DECLARATIONS                                                                        \
    "0 'declareLabel' 'declare label' 'ps' 'guid,value' "                                          \
    "1 'declareEntity' 'declare entity' 'p' 'guid' "
#define EVENT_DECLARATION "4 'declareEvent' 'declare event' '@tp' 'timestamp,threadId,eventGuid' "

/* The directories from release 20.08, and up to 20.05. */
#define NEW_LAYOUT                                                                                 \
    "4.1 8.1 4.1 5 " COMMON_DECLARATIONS                                                           \
    "2 'declareEventClass' 'declare event class' 'pp' 'guid,nameGuid' "                            \
    "3 'declareRelationship' 'declare relationship' 'Ipppp' "                                      \
    "'relationshipType,relationshipGuid,headGuid,tailGuid,attributeGuid' " EVENT_DECLARATION
#define OLD_LAYOUT                                                                                 \
    "4.1 8.1 8.1 5 " COMMON_DECLARATIONS "2 'declareEventClass' 'declare event class' 'p' 'guid' " \
    "3 'declareRelationship' 'declare relationship' 'Ippp' "                                       \
    "'relationshipType,relationshipGuid,headGuid,tailGuid' " EVENT_DECLARATION
#define NEW_DIRECTORY SHORT_DIRECTORY(NEW_LAYOUT)
#define OLD_DIRECTORY SHORT_DIRECTORY(OLD_LAYOUT)

/* One of each message, in each generation. */
#define NEW_MESSAGES                                                                               \
    MESSAGES("0 9.8 'conv1'  1 0.8  2 3.8 9.8  4 500.8 42 6.8  3 1 7.8 0.8 6.8 3.8")
#define OLD_MESSAGES MESSAGES("0 9.8 'conv1'  1 0.8  2 3.8  4 500.8 42.8 6.8  3 1 7.8 0.8 6.8")

/* Feeds all of `stream`, `step` bytes at a time, and finishes. Returns the first failure. */
tld_status feed_in_steps(tld_parser *parser, const bytes *stream, size_t step);

/* Feeds `stream` whole, asserts that this succeeds, and frees both the stream and the parser. */
void consume(tld_parser *parser, bytes stream);

/* Appends what the encoder holds. */
void drain(tld_encoder *encoder, bytes *to);

/* Defines relay_KIND(), a callback that hands its record to an encoder. */
#define DEFINE_RELAY(kind)                                                                         \
    static tld_status relay_##kind(void *encoder, const tld_##kind *record)                        \
    {                                                                                              \
        return tld_encode_##kind(encoder, record);                                                 \
    }

#endif
