#include "wire/sync.h"

#include "wire/decoder.h"

enum {
    LONGEST_LIKELY_MESSAGES = 1 << 20,
    LONGEST_SEARCHED = 2 * TLD_USUAL_PACKET, /* this and the next bound the cost of an answer */
    LONGEST_CHAIN = 8,
    CONVINCING_MESSAGES = 16,
};

bool tld_is_well_formed(const tld_header *header)
{
    const uint32_t sequence = header->has_sequence ? 4 : 0;
    return !header->stray_bits && header->length >= sequence &&
           tld_length_fits(header->kind, header->length - sequence);
}

/* Messages are full of bytes that read as a command, an empty selection or an unknown packet. */
static bool is_distinctive(const tld_header *header)
{
    if (header->kind == TLD_PACKET_UNKNOWN || !tld_is_well_formed(header))
        return false;
    if (header->kind == TLD_PACKET_MESSAGES)
        return header->length <= LONGEST_LIKELY_MESSAGES;
    return header->length > 0 && header->length <= TLD_USUAL_PACKET;
}

tld_answer tld_has_magic(tld_window *window, size_t at, bool *big_endian)
{
    if (tld_load32(window->data + at, false) != 0)
        return TLD_NO;
    const tld_answer present = tld_window_holds(window, at + TLD_MAGIC_END);
    if (present != TLD_YES)
        return present;
    const uint8_t *magic = window->data + at + TLD_HEADER_SIZE;
    if (tld_load32(magic, *big_endian) == TLD_MAGIC)
        return TLD_YES;
    if (tld_load32(magic, !*big_endian) != TLD_MAGIC)
        return TLD_NO;
    *big_endian = !*big_endian;
    return TLD_YES;
}

tld_answer tld_leads_to_packet(tld_window *window, size_t at, bool big_endian)
{
    for (unsigned hops = 0; hops < LONGEST_CHAIN; hops++) {
        const tld_answer present = tld_window_holds(window, at + TLD_HEADER_SIZE);
        if (present != TLD_YES)
            return present == TLD_NO ? (tld_answer)(at <= window->size) : TLD_UNDECIDED;

        const tld_header header = tld_read_header(window->data + at, big_endian);
        if (header.word == 0) {
            const tld_answer magic = tld_has_magic(window, at, &big_endian);
            return window->final && window->size < at + TLD_MAGIC_END ? TLD_YES : magic;
        }
        if (is_distinctive(&header))
            return TLD_YES;
        if (!tld_is_well_formed(&header) || header.length > LONGEST_LIKELY_MESSAGES)
            return TLD_NO;
        at += TLD_HEADER_SIZE + header.length;
    }
    return TLD_YES;
}

/* Whether a payload holds what looks like the start of another packet. */
static bool hides_header(const uint8_t *payload, const tld_header *outer, bool big_endian)
{
    for (size_t at = 0; at + TLD_HEADER_SIZE <= outer->length; at++) {
        const uint32_t word = tld_load32(payload + at, big_endian);
        if (word == TLD_MAGIC && at >= TLD_HEADER_SIZE)
            return true;
        /* A GUID often reads as a sample's first word. */
        const bool telling =
            word == tld_packet_word(TLD_PACKET_MESSAGES) ||
            (word == tld_packet_word(TLD_PACKET_SAMPLE) && outer->kind != TLD_PACKET_MESSAGES);
        if (telling) {
            const tld_header inner = tld_read_header(payload + at, big_endian);
            if (is_distinctive(&inner))
                return true;
        }
    }
    return false;
}

static bool is_signature(const uint8_t *bytes)
{
    const bool big_endian = tld_load32(bytes + TLD_HEADER_SIZE, true) == TLD_MAGIC;
    if (tld_load32(bytes + TLD_HEADER_SIZE, big_endian) != TLD_MAGIC)
        return false;
    const tld_header header = tld_read_header(bytes, big_endian);
    return header.kind == TLD_PACKET_METADATA && is_distinctive(&header);
}

bool tld_holds_signature(const uint8_t *bytes, size_t size)
{
    /* The magic's 'T' is its second or third byte, by the byte order. */
    const uint8_t *end = bytes + TLD_MIN(size, LONGEST_SEARCHED);
    for (const uint8_t *at = bytes; (at = memchr(at, 'T', (size_t)(end - at))); at++)
        for (ptrdiff_t place = TLD_HEADER_SIZE + 1; place <= TLD_HEADER_SIZE + 2; place++)
            if (at - bytes >= place && end - at >= TLD_MAGIC_END - place &&
                is_signature(at - place))
                return true;
    return false;
}

bool tld_runs_into_stream(const tld_window *window, const tld_header *header)
{
    return tld_holds_signature(window->data + 1, TLD_HEADER_SIZE + header->length - 1);
}

tld_answer tld_overruns(tld_window *window, const tld_header *header, bool big_endian)
{
    if (header->length <= LONGEST_SEARCHED &&
        !hides_header(window->data + TLD_HEADER_SIZE, header, big_endian))
        return TLD_NO;
    return tld_negate(tld_leads_to_packet(window, TLD_HEADER_SIZE + header->length, big_endian));
}

static bool has_readable_messages(const tld_window *window, const tld_header *header,
                                  const tld_layout *layout, bool big_endian)
{
    const tld_cursor payload =
        tld_cursor_over(window->data + TLD_HEADER_SIZE, header->length, big_endian);
    const tld_cursor messages = tld_ahead(payload, header->has_sequence ? 4 : 0);
    return header->kind == TLD_PACKET_MESSAGES && tld_remaining(&messages) > 0 &&
           tld_messages_fit(layout, messages, CONVINCING_MESSAGES);
}

tld_answer tld_is_true_packet(tld_window *window, const tld_layout *layout, bool big_endian)
{
    const tld_header header = tld_read_header(window->data, big_endian);
    if (!is_distinctive(&header))
        return TLD_NO;
    const size_t end = TLD_HEADER_SIZE + header.length;
    const tld_answer whole = tld_window_holds(window, end);
    if (whole != TLD_YES)
        return whole;
    if (tld_runs_into_stream(window, &header))
        return TLD_NO;
    if (has_readable_messages(window, &header, layout, big_endian))
        return TLD_YES;

    tld_answer confirmed;
    if (header.kind == TLD_PACKET_METADATA)
        confirmed =
            (tld_answer)(tld_load32(window->data + TLD_HEADER_SIZE, big_endian) == TLD_MAGIC);
    else if (header.kind != TLD_PACKET_MESSAGES &&
             tld_window_holds(window, end + TLD_HEADER_SIZE) == TLD_NO)
        confirmed = TLD_NO; /* a cut can fall anywhere, so ending with the input proves nothing */
    else
        confirmed = tld_leads_to_packet(window, end, big_endian);
    if (confirmed != TLD_YES)
        return confirmed;
    return (tld_answer)(header.length > LONGEST_SEARCHED ||
                        !hides_header(window->data + TLD_HEADER_SIZE, &header, big_endian));
}
