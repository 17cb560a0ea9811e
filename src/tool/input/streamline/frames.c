#include "input/streamline/frames.h"

#include <inttypes.h>
#include <string.h>

#include "wire/cursor.h"

enum {
    TYPE_SUMMARY = 1,
    TYPE_COUNTERS = 5,
    TYPE_EXTERNAL = 10,
    LAST_TYPE = 255, /* far above any that gatord has */
    FIRST_ARMNN_CHANNEL = -2,

    LENGTH_SIZE = 4,
    LONGEST_INTEGER = 10,
    PACKET_HEADER_SIZE = 8,
    TIMELINE_FAMILY = 1,
    HEAD_SIZE = 40 /* of a frame: enough to tell its kind */
};

/* What follows a summary's type. The line ends show whether the file was copied as text. */
static const char canary[] = "\001\0131\n2\r\n3\r4\n\r5";
static const char greeting[] = "ARMNN_V1\n";

static void advance(tld_chunk *bytes, size_t size)
{
    bytes->data += size;
    bytes->size -= size;
}

static bool chunk_starts_with(tld_chunk bytes, const char *text)
{
    return bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

static bool unpack_integer(tld_chunk *bytes, int64_t *value)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < TLD_MIN(bytes->size, LONGEST_INTEGER); i++) {
        const uint8_t byte = bytes->data[i];
        bits |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte & 0x80)
            continue;
        if (byte & 0x40 && i + 1 < LONGEST_INTEGER)
            bits |= UINT64_MAX << 7 * (i + 1);
        *value = (int64_t)bits;
        advance(bytes, i + 1);
        return true;
    }
    return false;
}

/* Whether `head` starts a packet of `size` bytes in all. */
static bool is_packet(tld_chunk head, size_t size, bool big_endian)
{
    if (head.size < PACKET_HEADER_SIZE)
        return false;
    const bool has_flags = tld_load32(head.data, big_endian) >> 26 == TIMELINE_FAMILY;
    const uint32_t length =
        tld_load32(head.data + 4, big_endian) & (has_flags ? 0xFFFFFF : UINT32_MAX);
    return length == size - PACKET_HEADER_SIZE;
}

/* An Arm NN frame holds the greeting or one packet, whose own length must agree with `size`. */
static enum frame_kind armnn_kind(tld_chunk head, size_t size, bool *big_endian)
{
    if (size == strlen(greeting) && chunk_starts_with(head, greeting))
        return FRAME_OTHER;
    *big_endian = !is_packet(head, size, false);
    if (*big_endian && !is_packet(head, size, true))
        return FRAME_NONE;
    return tld_load32(head.data, false) == 0 ? FRAME_METADATA : FRAME_PACKET;
}

/* What starts with `head`, which has at least the length. FRAME_NONE if that can be no frame. */
static struct gator_frame identify(tld_chunk head)
{
    struct gator_frame frame = {.length = tld_load32(head.data, false)};
    tld_chunk rest = {head.data + LENGTH_SIZE, TLD_MIN(head.size - LENGTH_SIZE, frame.length)};
    int64_t type;
    if (frame.length > LONGEST_FRAME || !unpack_integer(&rest, &type) || type < 1 ||
        type > LAST_TYPE || (type == TYPE_EXTERNAL && !unpack_integer(&rest, &frame.channel)))
        return frame;

    frame.header_size = (size_t)(rest.data - head.data);
    if (type == TYPE_SUMMARY && chunk_starts_with(rest, canary)) {
        frame.kind = FRAME_SUMMARY;
        frame.header_size += strlen(canary);
    } else if (frame.channel <= FIRST_ARMNN_CHANNEL) {
        frame.kind =
            armnn_kind(rest, LENGTH_SIZE + frame.length - frame.header_size, &frame.big_endian);
    } else {
        frame.kind = type == TYPE_COUNTERS ? FRAME_COUNTERS : FRAME_OTHER;
    }
    return frame;
}

/* Waits for no more than a frame's own bytes, so that a pipe stays live. */
static size_t head_size(const uint8_t *length)
{
    return LENGTH_SIZE + TLD_MIN(tld_load32(length, false), HEAD_SIZE);
}

/* A packet's first word has 16 low bits of zero, and gatord's first frame is far below 64 KiB. */
static bool starts_like_packet(struct source *source)
{
    return source_peek(source, LENGTH_SIZE) >= LENGTH_SIZE &&
           (tld_load32(source->peeked.at, false) & 0xFFFF) == 0;
}

bool frames_probe(struct source *source)
{
    /* Taken as a length, that word would hold up a live stream that was joined late. */
    if (starts_like_packet(source))
        return false;
    for (size_t at = 0; at < SUMMARY_WITHIN;) {
        if (source_peek(source, at + LENGTH_SIZE) < at + LENGTH_SIZE ||
            tld_load32(source->peeked.at + at, false) > SUMMARY_WITHIN)
            return false;
        const size_t size = source_peek(source, at + head_size(source->peeked.at + at));
        const struct gator_frame frame = identify((tld_chunk){source->peeked.at + at, size - at});
        if (frame.kind == FRAME_NONE || frame.kind == FRAME_SUMMARY)
            return frame.kind == FRAME_SUMMARY;
        at += LENGTH_SIZE + frame.length;
    }
    return false;
}

/* All that is in the window: at least `size` bytes, unless the file ends first. */
static tld_chunk await(struct frames *frames, size_t size)
{
    while (frames->end - frames->start < size) {
        frames->end -= frames->start;
        memmove(frames->window, frames->window + frames->start, frames->end);
        frames->start = 0;
        const size_t count = source_read(frames->source, frames->window + frames->end,
                                         sizeof frames->window - frames->end);
        if (count == 0)
            break;
        frames->end += count;
    }
    return (tld_chunk){frames->window + frames->start, frames->end - frames->start};
}

static void consume(struct frames *frames, size_t size)
{
    frames->start += size;
    frames->offset += size;
}

/* As await(), but only the current frame's bytes. */
static tld_chunk await_in_frame(struct frames *frames, size_t size)
{
    const tld_chunk bytes = await(frames, TLD_MIN(size, frames->left));
    return (tld_chunk){bytes.data, TLD_MIN(bytes.size, frames->left)};
}

tld_chunk frames_take(struct frames *frames)
{
    const tld_chunk bytes = await_in_frame(frames, 1);
    consume(frames, bytes.size);
    frames->left -= bytes.size;
    return bytes;
}

bool frames_take_integer(struct frames *frames, int64_t *value)
{
    const tld_chunk bytes = await_in_frame(frames, LONGEST_INTEGER);
    tld_chunk rest = bytes;
    if (!unpack_integer(&rest, value))
        return false;
    consume(frames, bytes.size - rest.size);
    frames->left -= bytes.size - rest.size;
    return true;
}

static struct gator_frame identify_next(struct frames *frames)
{
    const tld_chunk length = await(frames, LENGTH_SIZE);
    if (length.size < LENGTH_SIZE)
        return (struct gator_frame){FRAME_NONE};
    return identify(await(frames, head_size(length.data)));
}

/* Passes one byte, or all of a fill but its end, which could be the length of the next frame. */
static void skip_hopeless(struct frames *frames)
{
    const tld_chunk bytes = await(frames, 1);
    const size_t fill = tld_fill_size(bytes.data, bytes.size);
    consume(frames, fill > HEAD_SIZE ? fill - HEAD_SIZE : 1);
}

/* Frames have no magic, but an Arm NN packet's says its length twice, which is as good. */
static tld_status skip_damage(struct frames *frames)
{
    const uint64_t from = frames->offset;
    while (frames->frame.kind != FRAME_METADATA && frames->frame.kind != FRAME_PACKET) {
        if (await(frames, 1).size == 0)
            return tld_report(frames->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                              "the Streamline data is cut short or damaged at offset %" PRIu64
                              ": its last %" PRIu64 " byte%s cannot be read as a frame",
                              from, frames->offset - from, tld_plural(frames->offset - from));
        skip_hopeless(frames);
        frames->frame = identify_next(frames);
    }
    return tld_report(frames->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                      "the Streamline data has no sound frame at offset %" PRIu64
                      "; skipped to the next Arm NN packet, at %" PRIu64,
                      from, frames->offset);
}

static tld_status finish_frame(struct frames *frames)
{
    const struct gator_frame *frame = &frames->frame;
    while (frames->left > 0)
        if (frames_take(frames).size == 0)
            return tld_report(frames->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                              "the Streamline data is cut short: the frame at offset %" PRIu64
                              " has %zu of its %" PRIu32 " bytes",
                              frame->offset, frame->length - frames->left, frame->length);
    return TLD_OK;
}

tld_status frames_next(struct frames *frames)
{
    struct gator_frame *frame = &frames->frame;
    TLD_TRY(finish_frame(frames));
    *frame = identify_next(frames);
    if (frame->kind == FRAME_NONE && await(frames, 1).size > 0)
        TLD_TRY(skip_damage(frames));
    if (frame->kind == FRAME_NONE)
        return TLD_OK;
    frame->offset = frames->offset;
    frames->left = LENGTH_SIZE + frame->length - frame->header_size;
    consume(frames, frame->header_size);
    return TLD_OK;
}
