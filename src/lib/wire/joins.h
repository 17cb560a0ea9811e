/* Finds where one stream ends and the next begins, in captures that were joined. */
#ifndef TLD_WIRE_JOINS_H
#define TLD_WIRE_JOINS_H

#include "wire/decoder.h"
#include "wire/sync.h"

/* All zero is how a stream starts. */
typedef struct tld_joins {
    uint64_t settled; /* metadata before this offset is known to be a repeat */
    size_t scanned;   /* how far an undecided look-ahead has come */
    bool after_messages;
} tld_joins;

/* For the whole metadata packet at the window's start: whether it begins another stream. */
tld_answer tld_begins_stream(tld_joins *joins, const tld_stream_state *stream, tld_window *window,
                             bool big_endian);

#endif
