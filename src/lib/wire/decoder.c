#include "wire/decoder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "wire/header.h"
#include "wire/payload.h"

void tld_set_fault(tld_fault *fault, tld_rule rule, uint64_t offset, const char *format, ...)
{
    fault->rule = rule;
    fault->offset = offset;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
    va_end(arguments);
}

tld_status tld_report_fault(tld_decoder *decoder, const tld_fault *fault, uint64_t skipped)
{
    return tld_report(&decoder->problems, fault->rule, fault->offset,
                      "%s; skipped %" PRIu64 " byte%s", fault->cause, skipped, tld_plural(skipped));
}

tld_status tld_skip(tld_decoder *decoder, const tld_fault *fault, tld_chunk bytes)
{
    TLD_TRY(tld_emit_skipped(&decoder->callbacks, &(tld_skipped){fault->offset, bytes}));
    return tld_report_fault(decoder, fault, bytes.size);
}

static tld_status deliver_metadata(tld_decoder *decoder, tld_cursor payload)
{
    tld_metadata metadata;
    TLD_TRY(tld_decode_metadata(payload, &decoder->scratch, &metadata));
    decoder->stream.has_metadata = true;
    decoder->stream.pid = metadata.pid;
    decoder->stream.samples_look_like_directories =
        metadata.software && strstr(metadata.software, "19.11");
    return tld_emit_metadata(&decoder->callbacks, &metadata);
}

static tld_status report_incomplete(tld_decoder *decoder, const tld_directory *directory)
{
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_plan *plan =
            tld_layout_find(&decoder->stream.layout, directory->declarations[i].id);
        if (plan->incomplete)
            TLD_TRY(tld_report(
                &decoder->problems, TLD_RULE_ODD_DECLARATION, decoder->offset,
                "%s is declared without its usual arguments, so only a dump shows those messages",
                plan->declaration.name));
    }
    return TLD_OK;
}

static tld_status deliver_directory(tld_decoder *decoder, tld_cursor payload)
{
    tld_directory directory;
    TLD_TRY(tld_decode_directory(payload, &decoder->scratch, &directory));
    const tld_status added = tld_layout_add(&decoder->stream.layout, &directory);
    if (added == TLD_E_LIMIT)
        TLD_TRY(tld_report(
            &decoder->problems, TLD_RULE_LIMIT, decoder->offset,
            "the timeline directory passes the limit of %d declarations with %d arguments each",
            TLD_MAX_DECLARATIONS, TLD_MAX_ARGUMENTS));
    TLD_TRY(added);
    decoder->stream.has_layout = true;
    TLD_TRY(tld_emit_directory(&decoder->callbacks, &directory));
    TLD_TRY(report_incomplete(decoder, &directory));
    return tld_release_waiting(decoder);
}

static tld_status deliver_counter_directory(tld_decoder *decoder, tld_cursor payload)
{
    tld_counter_directory directory;
    TLD_TRY(tld_decode_counter_directory(payload, &decoder->scratch, &directory));
    return tld_emit_counter_directory(&decoder->callbacks, &directory);
}

static tld_status deliver_selection(tld_decoder *decoder, tld_cursor payload, tld_packet_kind kind)
{
    tld_selection selection = {.kind = kind};
    TLD_TRY(tld_decode_selection(payload, &decoder->scratch, &selection));
    return tld_emit_selection(&decoder->callbacks, &selection);
}

static tld_status deliver_sample(tld_decoder *decoder, tld_cursor payload, tld_packet_kind kind)
{
    tld_sample sample = {.kind = kind};
    if (decoder->callbacks.sample.count == 0)
        return TLD_OK;
    TLD_TRY(tld_decode_sample(payload, &decoder->scratch, &sample));
    return tld_emit_sample(&decoder->callbacks, &sample);
}

static tld_status deliver_payload(tld_decoder *decoder, const tld_packet *packet,
                                  tld_cursor payload)
{
    tld_arena_reset(&decoder->scratch);
    switch (packet->kind) {
    case TLD_PACKET_METADATA:
        return deliver_metadata(decoder, payload);
    case TLD_PACKET_DIRECTORY:
        return deliver_directory(decoder, payload);
    case TLD_PACKET_COUNTER_DIRECTORY:
        return deliver_counter_directory(decoder, payload);
    case TLD_PACKET_SELECTION:
    case TLD_PACKET_JOB_SELECTION:
        return deliver_selection(decoder, payload, packet->kind);
    case TLD_PACKET_SAMPLE:
    case TLD_PACKET_SAMPLE_BEFORE_JOB:
    case TLD_PACKET_SAMPLE_AFTER_JOB:
        return deliver_sample(decoder, payload, packet->kind);
    case TLD_PACKET_UNKNOWN:
        return tld_report(&decoder->problems, TLD_RULE_UNKNOWN_PACKET, packet->offset,
                          "skipped a packet of unknown kind %08" PRIX32 " with %" PRIu32
                          " byte%s of payload",
                          packet->word, packet->length, tld_plural(packet->length));
    default:
        return TLD_OK;
    }
}

static bool is_disguised_sample(tld_decoder *decoder, const tld_packet *packet, tld_cursor payload)
{
    tld_directory directory;
    return packet->kind == TLD_PACKET_DIRECTORY && decoder->stream.samples_look_like_directories &&
           tld_length_fits(TLD_PACKET_SAMPLE, packet->length) &&
           tld_decode_directory(payload, &decoder->scratch, &directory) == TLD_MALFORMED;
}

/* A number that steps back is a sender that has started again, and no loss. */
static tld_status check_sequence(tld_decoder *decoder, const tld_packet *packet)
{
    const uint8_t id = (uint8_t)packet->word;
    const uint32_t expected = decoder->stream.sequences[id].next;
    const uint32_t lost = decoder->stream.sequences[id].seen ? packet->sequence - expected : 0;
    decoder->stream.sequences[id].seen = true;
    decoder->stream.sequences[id].next = packet->sequence + 1;
    if (lost == 0 || lost > INT32_MAX)
        return TLD_OK;
    return tld_report(&decoder->problems, TLD_RULE_LOST_PACKETS, packet->offset,
                      "%" PRIu32 " packet%s lost: sequence number %" PRIu32
                      " came in place of %" PRIu32,
                      lost, tld_plural(lost), packet->sequence, expected);
}

tld_status tld_decode_packet(tld_decoder *decoder, tld_packet *packet, tld_fault *fault)
{
    tld_cursor payload =
        tld_cursor_over(packet->payload, packet->length, decoder->stream.info.big_endian);
    if (packet->has_sequence) {
        packet->sequence = tld_read32(&payload);
        TLD_TRY(check_sequence(decoder, packet));
    }
    if (is_disguised_sample(decoder, packet, payload))
        packet->kind = TLD_PACKET_SAMPLE;

    decoder->offset = packet->offset;
    decoder->stream.info.packets++;
    decoder->stream.acknowledged |=
        packet->kind == TLD_PACKET_DIRECTORY || packet->kind == TLD_PACKET_COUNTER_DIRECTORY;
    TLD_TRY(tld_emit_packet(&decoder->callbacks, packet));

    if (packet->kind == TLD_PACKET_MESSAGES) {
        const uint64_t offset =
            packet->offset + TLD_HEADER_SIZE + packet->length - tld_remaining(&payload);
        return decoder->stream.has_layout ? tld_deliver_messages(decoder, payload, offset, fault)
                                          : tld_wait_for_directory(decoder, payload, offset);
    }
    const tld_status status = deliver_payload(decoder, packet, payload);
    if (status != TLD_MALFORMED)
        return status;
    tld_fault malformed;
    tld_set_fault(&malformed, TLD_RULE_BAD_PACKET, packet->offset, "the %s packet is malformed",
                  tld_packet_kind_name(packet->kind));
    return tld_skip(decoder, &malformed,
                    (tld_chunk){tld_packet_bytes(packet), TLD_HEADER_SIZE + packet->length});
}

tld_status tld_decode_end(tld_decoder *decoder)
{
    TLD_TRY(tld_release_waiting(decoder));
    if (!decoder->stream.has_metadata &&
        (decoder->stream.has_layout || decoder->stream.acknowledged))
        TLD_TRY(tld_report(&decoder->problems, TLD_RULE_NO_METADATA, 0,
                           "the stream has no metadata, so its beginning is probably missing"));
    TLD_TRY(tld_emit_end_resolve(&decoder->callbacks, &decoder->stream.info));
    TLD_TRY(tld_emit_end_profile(&decoder->callbacks, &decoder->stream.info));
    TLD_TRY(tld_emit_end_audit(&decoder->callbacks, &decoder->stream.info));
    return tld_emit_end(&decoder->callbacks, &decoder->stream.info);
}

void tld_decoder_reset(tld_decoder *decoder)
{
    tld_layout_free(&decoder->stream.layout);
    free(decoder->stream.waiting.at);
    tld_shared_release(&decoder->stream.shared);
    tld_arena_free(&decoder->scratch);
    decoder->stream = (tld_stream_state){0};
}
