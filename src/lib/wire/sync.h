/*
 * Tells true packets from bytes that only look like them. The stream has no checksum and no sync
 * mark, so the evidence is a packet's content and what follows it.
 */
#ifndef TLD_WIRE_SYNC_H
#define TLD_WIRE_SYNC_H

#include "wire/header.h"
#include "wire/layout.h"

/* The bytes at hand. An answer never depends on how many they are: without enough, it waits. */
typedef struct tld_window {
    const uint8_t *data;
    size_t size;
    bool final;  /* no more will come */
    size_t need; /* with TLD_UNDECIDED, the size that may decide */
} tld_window;

typedef enum tld_answer {
    TLD_NO,
    TLD_YES,
    TLD_UNDECIDED
} tld_answer;

static inline tld_answer tld_negate(tld_answer answer)
{
    return answer == TLD_UNDECIDED ? answer : (tld_answer)(answer == TLD_NO);
}

/* Whether the window holds `size` bytes. */
static inline tld_answer tld_window_holds(tld_window *window, size_t size)
{
    if (size <= window->size)
        return TLD_YES;
    window->need = size;
    return window->final ? TLD_NO : TLD_UNDECIDED;
}

/* Whether a header is one that the protocol allows. */
bool tld_is_well_formed(const tld_header *header);

/* Whether metadata starts at `at`, and if so in which byte order. */
tld_answer tld_has_magic(tld_window *window, size_t at, bool *big_endian);

/* For the whole packet at the window's start: whether its length runs over other packets. */
tld_answer tld_overruns(tld_window *window, const tld_header *header, bool big_endian);

/* Whether these bytes include the first TLD_MAGIC_END of a metadata packet. */
bool tld_holds_signature(const uint8_t *bytes, size_t size);

/* Whether metadata starts inside that packet, as where a cut capture has another joined on. */
bool tld_runs_into_stream(const tld_window *window, const tld_header *header);

/* Whether what starts at `at` is the end of the input, or leads to an unmistakable header. */
tld_answer tld_leads_to_packet(tld_window *window, size_t at, bool big_endian);

/* Whether an application's packet starts the window, where nothing says that one should. */
tld_answer tld_is_true_packet(tld_window *window, const tld_layout *layout, bool big_endian);

#endif
