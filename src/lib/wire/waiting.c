/* Messages that come before their directory, as Arm NN 20.02's can. */

#include <stdlib.h>

#include "wire/decoder.h"

/* In the queue, each packet's messages follow one of these. */
struct waiting_packet {
    uint64_t offset;
    size_t size;
};

/* Steps through the queue: false at its end. */
static bool next_packet(const tld_stream_state *stream, size_t *at, uint64_t *offset,
                        tld_cursor *messages)
{
    struct waiting_packet packet;
    if (*at == stream->waiting.count)
        return false;
    memcpy(&packet, stream->waiting.at + *at, sizeof packet);
    *at += sizeof packet;
    *offset = packet.offset;
    *messages = tld_cursor_over(stream->waiting.at + *at, packet.size, stream->info.big_endian);
    *at += packet.size;
    return true;
}

/* How many bytes of the queue are in packets that `directory` can read to their end. */
static tld_status score(const tld_stream_state *stream, const tld_directory *directory,
                        size_t *bytes)
{
    tld_layout layout = {0};
    const tld_status status = tld_layout_add(&layout, directory);
    uint64_t offset;
    tld_cursor messages;
    *bytes = 0;
    for (size_t at = 0; status == TLD_OK && next_packet(stream, &at, &offset, &messages);)
        if (tld_messages_fit(&layout, messages, SIZE_MAX))
            *bytes += tld_remaining(&messages);
    tld_layout_free(&layout);
    return status;
}

static tld_status infer_layout(tld_decoder *decoder)
{
    /* Thread ids of the other width are what another platform would have sent. */
    tld_directory candidates[] = {*tld_standard_directory(), *tld_old_directory(),
                                  *tld_standard_directory(), *tld_old_directory()};
    candidates[2].thread_id_bytes = 8;
    candidates[3].thread_id_bytes = 4;

    size_t best = 0;
    size_t best_bytes = 0;
    for (size_t i = 0; i < TLD_COUNT(candidates); i++) {
        size_t bytes;
        TLD_TRY(score(&decoder->stream, &candidates[i], &bytes));
        if (bytes > best_bytes) {
            best = i;
            best_bytes = bytes;
        }
    }
    TLD_TRY(tld_layout_add(&decoder->stream.layout, &candidates[best]));
    decoder->stream.has_layout = true;

    struct waiting_packet first;
    memcpy(&first, decoder->stream.waiting.at, sizeof first);
    return tld_report(
        &decoder->problems, TLD_RULE_INFERRED_LAYOUT, first.offset,
        "no timeline directory came for these messages; inferred the layout of Arm NN %s, "
        "with %u-byte thread ids",
        best % 2 ? "20.05 and earlier" : "20.08 and later", candidates[best].thread_id_bytes);
}

tld_status tld_release_waiting(tld_decoder *decoder)
{
    tld_stream_state *stream = &decoder->stream;
    if (stream->waiting.count == 0)
        return TLD_OK;
    if (!stream->has_layout)
        TLD_TRY(infer_layout(decoder));

    uint64_t offset;
    tld_cursor messages;
    for (size_t at = 0; next_packet(stream, &at, &offset, &messages);) {
        tld_fault fault;
        fault.offset = 0;
        TLD_TRY(tld_deliver_messages(decoder, messages, offset, &fault));
        if (!fault.offset)
            continue;
        const tld_cursor rest = tld_ahead(messages, fault.offset - offset);
        TLD_TRY(tld_skip(decoder, &fault, (tld_chunk){rest.at, tld_remaining(&rest)}));
    }
    free(stream->waiting.at);
    stream->waiting = (tld_bytes){0};
    return TLD_OK;
}

tld_status tld_wait_for_directory(tld_decoder *decoder, tld_cursor messages, uint64_t offset)
{
    tld_bytes *queue = &decoder->stream.waiting;
    const struct waiting_packet packet = {offset, tld_remaining(&messages)};
    if (packet.size == 0)
        return TLD_OK;
    if (!tld_bytes_append(queue, &packet, sizeof packet) ||
        !tld_bytes_append(queue, messages.at, packet.size))
        return TLD_E_MEMORY;
    return queue->count < TLD_MAX_WAITING ? TLD_OK : tld_release_waiting(decoder);
}
