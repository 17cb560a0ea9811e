/* Reads the messages of one packet by the stream's layout. */
#ifndef TLD_WIRE_MESSAGES_H
#define TLD_WIRE_MESSAGES_H

#include "wire/decoder.h"

/* Delivers the messages that start at `offset`, and sets `fault` at one that cannot be read. */
tld_status tld_deliver_messages(tld_decoder *decoder, tld_cursor in, uint64_t offset,
                                tld_fault *fault);

/* Whether the first `count` messages, or all if they are fewer, can be read by `layout`. */
bool tld_messages_fit(const tld_layout *layout, tld_cursor in, size_t count);

#endif
