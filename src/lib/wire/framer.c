#include "wire/framer.h"

#include <inttypes.h>

/* Not an error: the window is too small to go on. */
#define MORE ((tld_status)0x7E)

static tld_stream_info *stream_of(const tld_framer *framer)
{
    return &framer->decoder->stream.info;
}

static tld_status consume(tld_framer *framer, tld_window *window, size_t size)
{
    const tld_chunk chunk = {window->data, size};
    const size_t kept = TLD_MIN(size, sizeof framer->behind);
    memmove(framer->behind, framer->behind + kept, sizeof framer->behind - kept);
    memcpy(framer->behind + sizeof framer->behind - kept, window->data + size - kept, kept);
    const uint64_t offset = stream_of(framer)->bytes;
    if (framer->searching && size > 0 && offset >= framer->fault.offset)
        TLD_TRY(tld_emit_skipped(&framer->decoder->callbacks, &(tld_skipped){offset, chunk}));
    stream_of(framer)->bytes += size;
    window->data += size;
    window->size -= size;
    return size ? tld_emit_bytes(&framer->decoder->callbacks, &chunk) : TLD_OK;
}

/* Gives up on the bytes at the window's start, for the cause in `framer->fault`. */
static tld_status start_search(tld_framer *framer, tld_window *window)
{
    /* The search would only stop again at what it has just vouched for. */
    const bool again = framer->found;
    framer->searching = true;
    framer->found = false;
    return consume(framer, window, again);
}

static tld_status reject(tld_framer *framer, tld_window *window, const tld_header *header)
{
    const uint64_t offset = stream_of(framer)->bytes;
    if (offset == 0 && header->kind != TLD_PACKET_METADATA)
        tld_set_fault(&framer->fault, TLD_RULE_GARBAGE, offset,
                      "the stream does not start with a packet");
    else if (header->kind == TLD_PACKET_UNKNOWN || header->stray_bits)
        tld_set_fault(&framer->fault, TLD_RULE_GARBAGE, offset, "no packet starts here");
    else if (header->length > TLD_MAX_PACKET)
        tld_set_fault(&framer->fault, TLD_RULE_BAD_LENGTH, offset,
                      "a %s packet claims %" PRIu32 " bytes, past the limit of %d MiB",
                      tld_packet_kind_name(header->kind), header->length, TLD_MAX_PACKET >> 20);
    else
        tld_set_fault(&framer->fault, TLD_RULE_BAD_LENGTH, offset,
                      "a %s packet cannot be the %" PRIu32 " bytes that it claims",
                      tld_packet_kind_name(header->kind), header->length);
    return start_search(framer, window);
}

static tld_status reject_cut_header(tld_framer *framer, tld_window *window)
{
    tld_set_fault(&framer->fault, TLD_RULE_CUT_PACKET, stream_of(framer)->bytes,
                  "the capture is cut short in a packet's header");
    return start_search(framer, window);
}

static tld_status reject_cut_packet(tld_framer *framer, tld_window *window,
                                    const tld_header *header)
{
    tld_set_fault(&framer->fault, TLD_RULE_CUT_PACKET, stream_of(framer)->bytes,
                  "the capture is cut short in a %s packet of %" PRIu32
                  " bytes, as by a killed program or a partial copy",
                  tld_packet_kind_name(header->kind), TLD_HEADER_SIZE + header->length);
    framer->recognised |= header->kind == TLD_PACKET_METADATA;
    return start_search(framer, window);
}

static tld_status deliver(tld_framer *framer, tld_window *window, const tld_header *header)
{
    const size_t size = TLD_HEADER_SIZE + header->length;
    tld_packet packet = {
        .kind = header->kind,
        .offset = stream_of(framer)->bytes,
        .word = header->word,
        .length = header->length,
        .payload = window->data + TLD_HEADER_SIZE,
        .has_sequence = header->has_sequence,
    };
    framer->found = false;
    framer->recognised = true;
    framer->from_application |= !tld_is_command(header->kind) &&
                                header->kind != TLD_PACKET_SELECTION &&
                                header->kind != TLD_PACKET_JOB_SELECTION;
    framer->fault.offset = 0;
    TLD_TRY(tld_decode_packet(framer->decoder, &packet, &framer->fault));
    if (!framer->fault.offset)
        return consume(framer, window, size);

    /* The length may be what is wrong, so the next packet could start anywhere from here on. */
    framer->claimed_end = packet.offset + size;
    framer->searching = true;
    return consume(framer, window, (size_t)(framer->fault.offset - packet.offset));
}

/* Whether a whole, well-formed packet should be doubted all the same. */
static tld_answer is_suspect(const tld_framer *framer, tld_window *window, const tld_header *header)
{
    const tld_stream_state *stream = &framer->decoder->stream;
    if (framer->found)
        return TLD_NO;
    if (header->kind != TLD_PACKET_UNKNOWN && tld_runs_into_stream(window, header))
        return TLD_YES;
    /* Messages prove their packet's length as they are read. */
    if (header->kind == TLD_PACKET_MESSAGES && stream->has_layout)
        return TLD_NO;
    if (framer->recognised || header->kind == TLD_PACKET_METADATA ||
        header->kind == TLD_PACKET_DIRECTORY)
        return tld_overruns(window, header, stream->info.big_endian);

    /* Any file can start with eight bytes that pass for a header. */
    const size_t end = TLD_HEADER_SIZE + header->length;
    if (header->kind == TLD_PACKET_UNKNOWN &&
        tld_window_holds(window, end + TLD_HEADER_SIZE) == TLD_NO)
        return TLD_YES;
    return tld_negate(tld_leads_to_packet(window, end, stream->info.big_endian));
}

static tld_status frame_packet(tld_framer *framer, tld_window *window, const tld_header *header)
{
    if (!tld_is_well_formed(header))
        return reject(framer, window, header);
    const tld_answer whole = tld_window_holds(window, TLD_HEADER_SIZE + header->length);
    if (whole != TLD_YES)
        return whole == TLD_NO ? reject_cut_packet(framer, window, header) : MORE;
    const tld_answer suspect = is_suspect(framer, window, header);
    if (suspect != TLD_NO)
        return suspect == TLD_YES ? reject(framer, window, header) : MORE;
    return deliver(framer, window, header);
}

static tld_status start_next_stream(tld_framer *framer)
{
    tld_decoder *decoder = framer->decoder;
    const uint64_t start = stream_of(framer)->start + stream_of(framer)->bytes;
    TLD_TRY(tld_decode_end(decoder));
    tld_decoder_reset(decoder);
    *framer = (tld_framer){.decoder = decoder, .recognised = true, .found = framer->found};
    stream_of(framer)->start = start;
    return tld_emit_next_stream(&decoder->callbacks, stream_of(framer));
}

static tld_status frame_metadata(tld_framer *framer, tld_window *window, const tld_header *header,
                                 bool big_endian)
{
    tld_answer begins = TLD_NO;
    if (tld_is_well_formed(header))
        begins = tld_window_holds(window, TLD_HEADER_SIZE + header->length);
    if (begins == TLD_YES)
        begins = tld_begins_stream(&framer->joins, &framer->decoder->stream, window, big_endian);
    if (begins == TLD_UNDECIDED)
        return MORE;
    if (begins == TLD_YES)
        TLD_TRY(start_next_stream(framer));
    if (stream_of(framer)->packets == 0)
        stream_of(framer)->big_endian = big_endian;
    return frame_packet(framer, window, header);
}

/* A first word of zero is metadata, the end of a recorder's file, or nothing at all. */
static tld_status frame_zero_word(tld_framer *framer, tld_window *window)
{
    bool big_endian = stream_of(framer)->big_endian;
    const tld_answer magic = tld_has_magic(window, 0, &big_endian);
    tld_header header = tld_read_header(window->data, big_endian);
    if (magic == TLD_UNDECIDED)
        return MORE;
    if (magic == TLD_YES)
        return frame_metadata(framer, window, &header, big_endian);
    if (window->size == TLD_HEADER_SIZE && header.length == 0 && framer->recognised &&
        !framer->from_application) {
        header.kind = TLD_PACKET_END;
        return deliver(framer, window, &header);
    }
    if (window->size < TLD_MAGIC_END && tld_is_well_formed(&header))
        return reject_cut_header(framer, window);
    header.kind = TLD_PACKET_UNKNOWN;
    return reject(framer, window, &header);
}

static tld_status frame_next(tld_framer *framer, tld_window *window)
{
    const tld_answer present = tld_window_holds(window, TLD_HEADER_SIZE);
    if (present != TLD_YES)
        return present == TLD_NO ? reject_cut_header(framer, window) : MORE;
    const tld_header header = tld_read_header(window->data, stream_of(framer)->big_endian);
    return header.word == 0 ? frame_zero_word(framer, window)
                            : frame_packet(framer, window, &header);
}

static tld_status end_search(tld_framer *framer, bool found)
{
    tld_fault *fault = &framer->fault;
    const uint64_t skipped = stream_of(framer)->bytes - fault->offset;
    const bool overran = found && framer->claimed_end > stream_of(framer)->bytes;
    framer->searching = framer->looked_behind = false;
    framer->found = found;
    framer->claimed_end = 0;
    if (!found && !framer->recognised)
        return TLD_OK;
    if ((overran && skipped == 0) || (found && fault->rule == TLD_RULE_CUT_PACKET))
        tld_set_fault(fault, TLD_RULE_BAD_LENGTH, fault->offset,
                      "a packet's length runs over the packets after it");
    else if (framer->before_gap && fault->rule == TLD_RULE_CUT_PACKET)
        tld_set_fault(fault, TLD_RULE_LOST_BYTES, fault->offset, "a packet breaks off at a gap");
    else if (skipped == 0)
        return TLD_OK; /* only the byte order was wrong, or a gap ended at a packet */
    return tld_report_fault(framer->decoder, fault, skipped);
}

static tld_answer is_next_packet(tld_framer *framer, tld_window *window)
{
    tld_stream_state *stream = &framer->decoder->stream;
    const bool order = stream->info.big_endian;
    if (stream->info.bytes == framer->claimed_end && framer->claimed_end) {
        const tld_answer answer = tld_leads_to_packet(window, 0, order);
        if (answer != TLD_NO)
            return answer;
    }
    const tld_answer answer = tld_is_true_packet(window, &stream->layout, order);
    /* The byte order is open until a packet has settled it, and metadata always shows its own. */
    if (answer != TLD_NO || (stream->info.packets > 0 && tld_load32(window->data, order) != 0))
        return answer;
    const tld_answer swapped = tld_is_true_packet(window, &stream->layout, !order);
    if (swapped == TLD_YES && tld_load32(window->data, order) != 0)
        stream->info.big_endian = !order;
    return swapped;
}

/*
 * How many bytes certainly start no packet, given that the first does not. No packet starts with
 * TLD_MAGIC_END equal bytes, since a first word of zero needs the magic number. And bits 8 to 15
 * of a first word are zero, which is its second or third byte by the byte order.
 */
static size_t count_hopeless(const tld_window *window)
{
    const size_t fill = tld_fill_size(window->data, window->size);
    size_t at = fill > TLD_MAGIC_END ? fill - TLD_MAGIC_END + 1 : 1;
    while (at + TLD_HEADER_SIZE <= window->size && window->data[at + 1] && window->data[at + 2])
        at++;
    return at;
}

/*
 * A cut packet can end just inside the metadata of a capture joined on to it. That metadata is then
 * lost, but the streams must still be parted.
 */
static tld_status look_behind(tld_framer *framer, tld_window *window)
{
    enum {
        SIDE = sizeof framer->behind
    };
    const tld_answer present = tld_window_holds(window, SIDE);
    if (present == TLD_UNDECIDED)
        return MORE;
    framer->looked_behind = true;
    if (present == TLD_NO || stream_of(framer)->bytes < SIDE ||
        framer->fault.rule == TLD_RULE_LOST_BYTES)
        return TLD_OK;

    uint8_t around[2 * SIDE];
    memcpy(around, framer->behind, SIDE);
    memcpy(around + SIDE, window->data, SIDE);
    if (!tld_holds_signature(around, sizeof around))
        return TLD_OK;
    TLD_TRY(tld_report(&framer->decoder->problems, TLD_RULE_CUT_PACKET, stream_of(framer)->bytes,
                       "the last packet is cut short, and ends in bytes of the next stream"));
    TLD_TRY(start_next_stream(framer));
    tld_set_fault(&framer->fault, TLD_RULE_GARBAGE, 0,
                  "the metadata lost its start to the cut stream before it");
    framer->searching = framer->looked_behind = true;
    return TLD_OK;
}

static tld_status search(tld_framer *framer, tld_window *window)
{
    if (!framer->looked_behind)
        return look_behind(framer, window);
    if (!framer->recognised && stream_of(framer)->bytes >= TLD_MAX_PREAMBLE)
        return TLD_E_FORMAT;
    const tld_answer present = tld_window_holds(window, TLD_HEADER_SIZE);
    if (present != TLD_YES)
        return present == TLD_NO ? consume(framer, window, window->size) : MORE;
    const tld_answer found = is_next_packet(framer, window);
    if (found == TLD_NO)
        return consume(framer, window, count_hopeless(window));
    return found == TLD_YES ? end_search(framer, true) : MORE;
}

tld_status tld_frame(tld_framer *framer, tld_window *window)
{
    while (window->size > 0) {
        const tld_status status =
            framer->searching ? search(framer, window) : frame_next(framer, window);
        if (status != TLD_OK)
            return status == MORE ? TLD_OK : status;
    }
    return window->final && framer->searching ? end_search(framer, false) : TLD_OK;
}

tld_status tld_frame_gap(tld_framer *framer, uint64_t size, const char *cause)
{
    const uint64_t offset = stream_of(framer)->bytes;
    const tld_problem_sink *problems = &framer->decoder->problems;
    tld_set_fault(&framer->fault, TLD_RULE_LOST_BYTES, offset,
                  "the packet after a gap has lost its start");
    framer->before_gap = false;
    framer->searching = true;
    if (size == 0)
        return tld_report(problems, TLD_RULE_LOST_BYTES, offset, "bytes were lost: %s", cause);
    return tld_report(problems, TLD_RULE_LOST_BYTES, offset, "lost %" PRIu64 " byte%s: %s", size,
                      tld_plural(size), cause);
}
