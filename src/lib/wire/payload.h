/*
 * Decoders for the payloads other than messages. Results point into the payload and `scratch`.
 * Each returns TLD_MALFORMED for a malformed payload, or TLD_E_MEMORY.
 */
#ifndef TLD_WIRE_PAYLOAD_H
#define TLD_WIRE_PAYLOAD_H

#include <tldecode/status.h>
#include <tldecode/wire.h>

#include "base/arena.h"
#include "wire/cursor.h"

/* Apart from every public status, since a callback may return any of those. */
#define TLD_MALFORMED ((tld_status)0x7F)

tld_status tld_decode_metadata(tld_cursor in, tld_arena *scratch, tld_metadata *metadata);
tld_status tld_decode_directory(tld_cursor in, tld_arena *scratch, tld_directory *directory);
tld_status tld_decode_counter_directory(tld_cursor in, tld_arena *scratch,
                                        tld_counter_directory *directory);

/* These two read the `kind` that the caller has set. */
tld_status tld_decode_selection(tld_cursor in, tld_arena *scratch, tld_selection *selection);
tld_status tld_decode_sample(tld_cursor in, tld_arena *scratch, tld_sample *sample);

/* The sizes, in bytes, of the fixed part of each record in a counter directory. */
enum {
    TLD_NAMED_RECORD = 8, /* a device or a counter set */
    TLD_CATEGORY_RECORD = 12,
    TLD_OLD_CATEGORY_RECORD = 16,
    TLD_COUNTER_RECORD = 32,
    TLD_TABLE_ENTRY = 4,
};

#endif
