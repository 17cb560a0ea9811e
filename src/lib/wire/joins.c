#include "wire/joins.h"

enum {
    PID_AT = TLD_HEADER_SIZE + 12,
    LONGEST_LOOK_AHEAD = 1 << 20
};

static bool is_directory(tld_packet_kind kind)
{
    return kind == TLD_PACKET_DIRECTORY || kind == TLD_PACKET_COUNTER_DIRECTORY;
}

/* Arm NN 20.02 alone can send messages between its first metadata and its directories. */
static bool sends_messages_early(const uint8_t *packet, bool big_endian)
{
    static const char release[] = "Armnn 20.02";
    const size_t end =
        TLD_HEADER_SIZE + TLD_MIN(tld_read_header(packet, big_endian).length, TLD_USUAL_PACKET);
    for (size_t at = TLD_METADATA_HEAD; at + sizeof release <= end; at++)
        if (memcmp(packet + at, release, sizeof release) == 0)
            return true;
    return false;
}

/* Whether a directory answers this metadata, or a repeat of it. */
static tld_answer leads_to_directory(tld_joins *joins, tld_window *window, bool big_endian)
{
    const uint32_t pid = tld_load32(window->data + PID_AT, big_endian);
    while (joins->scanned < LONGEST_LOOK_AHEAD) {
        const size_t at = joins->scanned;
        tld_answer present = tld_window_holds(window, at + TLD_HEADER_SIZE);
        if (present != TLD_YES)
            return present;
        const tld_header header = tld_read_header(window->data + at, big_endian);
        if (!tld_is_well_formed(&header))
            return TLD_NO;
        if (is_directory(header.kind))
            return (tld_answer)!joins->after_messages;

        if (header.kind == TLD_PACKET_METADATA) {
            present = tld_window_holds(window, at + PID_AT + sizeof pid);
            if (present != TLD_YES)
                return present;
            if (tld_load32(window->data + at + PID_AT, big_endian) != pid)
                return TLD_NO;
        } else if (header.kind != TLD_PACKET_MESSAGES ||
                   !(joins->after_messages || sends_messages_early(window->data, big_endian))) {
            return TLD_NO;
        }
        joins->after_messages = header.kind == TLD_PACKET_MESSAGES;
        joins->scanned += TLD_HEADER_SIZE + header.length;
    }
    return TLD_NO;
}

/*
 * Metadata repeats until it is acknowledged, so it marks a new stream only if it names another
 * process, or if it has directories on both sides: an application is acknowledged once.
 */
tld_answer tld_begins_stream(tld_joins *joins, const tld_stream_state *stream, tld_window *window,
                             bool big_endian)
{
    if (stream->info.packets == 0)
        return TLD_NO;
    if (big_endian != stream->info.big_endian ||
        (stream->has_metadata && stream->pid != tld_load32(window->data + PID_AT, big_endian)))
        return TLD_YES;
    if (!stream->acknowledged || stream->info.bytes < joins->settled)
        return TLD_NO;

    const tld_answer answer = leads_to_directory(joins, window, big_endian);
    if (answer != TLD_UNDECIDED)
        *joins = (tld_joins){.settled = stream->info.bytes + joins->scanned};
    return answer;
}
