/*
 * The parser's first half: finds the packets in a run of bytes, and finds them again after damage.
 */
#ifndef TLD_WIRE_FRAMER_H
#define TLD_WIRE_FRAMER_H

#include "wire/joins.h"

/* All zero, but for the decoder, is how a stream starts. */
typedef struct tld_framer {
    tld_decoder *decoder;
    bool recognised;       /* the bytes have shown that they are this protocol */
    bool from_application; /* some packet was one that no recorder sends */
    bool searching;        /* for a packet, because of `fault` */
    bool found;            /* the search has just vouched for the next packet */
    bool before_gap;       /* the final window ends at lost bytes, not at the end of the input */
    bool looked_behind;    /* in this search */
    uint8_t behind[TLD_MAGIC_END - 1]; /* the last bytes consumed */
    tld_joins joins;
    tld_fault fault;
    uint64_t claimed_end; /* of the packet that broke off, or 0 */
} tld_framer;

/*
 * Consumes all that can be decided from the start of the window, and leaves the rest in it. A final
 * window is consumed whole.
 */
tld_status tld_frame(tld_framer *framer, tld_window *window);

/* Reports lost bytes after a final window, and searches on from the next. */
tld_status tld_frame_gap(tld_framer *framer, uint64_t size, const char *cause);

#endif
