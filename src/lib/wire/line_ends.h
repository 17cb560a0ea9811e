/* Notices a capture in which every LF has gained a CR, as a text-mode copy does. */
#ifndef TLD_WIRE_LINE_ENDS_H
#define TLD_WIRE_LINE_ENDS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* All zero is the start. */
typedef struct tld_line_ends {
    uint64_t pairs;
    bool lone_feed; /* a sound capture has one early on, and then there is nothing more to watch */
    uint8_t last_byte;
} tld_line_ends;

/* `size` is not 0. */
static inline void tld_watch_line_ends(tld_line_ends *ends, const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    for (const uint8_t *at = data; !ends->lone_feed && (at = memchr(at, '\n', (size_t)(end - at)));
         at++) {
        ends->lone_feed = (at > data ? at[-1] : ends->last_byte) != '\r';
        ends->pairs++;
    }
    ends->last_byte = end[-1];
}

static inline bool tld_was_copied_as_text(const tld_line_ends *ends)
{
    return !ends->lone_feed && ends->pairs > 0;
}

#endif
