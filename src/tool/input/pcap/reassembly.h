/*
 * Puts one direction of a TCP connection back in order, in O(n log n) for any order of segments.
 * It waits for missing bytes until it is told not to: how much may be held is the caller's policy.
 */
#ifndef TLD_INPUT_PCAP_REASSEMBLY_H
#define TLD_INPUT_PCAP_REASSEMBLY_H

#include <tldecode/status.h>

#include "base/array.h"

/* What a segment says of its own direction. */
struct segment {
    uint32_t sequence;
    bool syn;
    bool fin;
    bool fragment; /* an unknown number of bytes follow in other IP fragments */
    const uint8_t *bytes;
    uint32_t size;
    uint32_t snapped; /* bytes after `size` that were sent but not captured */
};

/* The next `size` bytes of a stream, or a gap, whose size is 0 if it is unknown. */
struct stretch {
    const uint8_t *bytes;
    uint64_t size;
    const char *cause; /* of a gap; NULL for data */
};

/* A failure that it returns is passed on to the caller. */
struct reassembly_sink {
    tld_status (*take)(void *user, struct stretch stretch);
    void *user;
};

/* Set `sink` and zero the rest. Positions are sequence numbers that do not wrap; 0 is unknown. */
struct reassembly {
    struct reassembly_sink sink;
    TLD_ARRAY(struct piece) held; /* a heap, the earliest first */
    size_t held_bytes;            /* with the cost of holding them */
    uint64_t first;               /* where the stream starts; unknown until a SYN or a skip */
    uint64_t next;                /* what comes before this has gone to the sink */
    uint64_t furthest;            /* the end of the furthest segment, or the first number seen */
    uint64_t acknowledged;
    uint64_t snapped_end;  /* any bytes from `next` to here were snapped off a segment */
    uint64_t fragment_end; /* where the latest segment that goes on in IP fragments broke off */
    uint64_t end;          /* the FIN's */
    bool has_syn;
    bool disordered; /* some segment did not follow the one before it */
};

/* Bytes in order go to the sink in place, and others are copied. Errors: TLD_E_MEMORY. */
tld_status reassembly_add(struct reassembly *stream, const struct segment *segment);

/* Notes that the peer has everything before `sequence`. */
void reassembly_acknowledge(struct reassembly *stream, uint32_t sequence);

/* Stops waiting for what is missing first: a SYN, bytes that were snapped off, or any others. */
tld_status reassembly_skip(struct reassembly *stream);

/* Delivers all that is held, and reports each gap and a tail that is known to be missing. */
tld_status reassembly_finish(struct reassembly *stream);

/* Shows `sink` what is held, gaps and all, and goes on holding it. */
tld_status reassembly_preview(struct reassembly *stream, const struct reassembly_sink *sink);

/* Whether everything up to a FIN has gone to the sink. */
bool reassembly_is_complete(const struct reassembly *stream);

/* Whether the first missing byte was snapped off its segment. It may yet be sent again. */
bool reassembly_gap_is_snapped(const struct reassembly *stream);

/* Whether the peer has the first missing byte, so that it will not be sent again. */
bool reassembly_gap_is_final(const struct reassembly *stream);

/* How far `sequence` lies outside the numbers seen so far; 0 if there are none. */
uint64_t reassembly_distance(const struct reassembly *stream, uint32_t sequence);

/* Whether a SYN with this number can be this stream's own, rather than a later connection's. */
bool reassembly_owns_syn(const struct reassembly *stream, uint32_t sequence);

/* Drops what is held. The positions stay, so that late duplicates are still recognized. */
void reassembly_free(struct reassembly *stream);

#endif
