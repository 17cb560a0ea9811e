/* Which bytes of a packet or a message hold which value, for dump --hex. */
#ifndef TLD_EXPORT_DUMP_FIELDS_H
#define TLD_EXPORT_DUMP_FIELDS_H

#include <tldecode/parser.h>

#include "base/array.h"

/* A field's type is one of these, or a message's type letter. */
enum {
    FIELD_BYTES = 1, /* with no value: padding, or what has no known meaning */
    FIELD_WORD,      /* a number that reads best in hexadecimal */
    FIELD_DOUBLE     /* the number holds its bits */
};

enum {
    MOST_FIELDS = 1 << 16 /* of one packet; what is left is then one FIELD_BYTES */
};

struct field {
    const uint8_t *bytes;
    size_t size;
    tld_argument value; /* with its name and type */
};

/* In order, with no gap and no overlap. All zero is empty; free(list.at) releases it. */
struct fields {
    TLD_ARRAY(struct field) list;
    const uint8_t *start;
    uint64_t offset; /* of `start`, in its stream */
    bool failed;
};

/*
 * Each replaces the fields, which point into what a parser gave to the callback that is running.
 * A packet must be one that the parser has accepted. Of a packet of messages, only the header is
 * taken. Error: TLD_E_MEMORY.
 */
tld_status fields_of_packet(struct fields *fields, const tld_packet *packet, bool big_endian);
tld_status fields_of_message(struct fields *fields, const tld_message *message,
                             const tld_parser *parser);

#endif
