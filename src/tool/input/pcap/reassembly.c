#include "input/pcap/reassembly.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

enum {
    PIECE_COST = 80,        /* the bytes that holding a piece takes besides its data */
    LONGEST_LEAD = 64 << 20 /* of data that is captured ahead of its SYN */
};

/* Positions start here, so that earlier segments never reach 0, which means unknown. */
#define MIDDLE (UINT64_C(1) << 62)

struct piece {
    uint64_t start;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t snapped;
};

/* The position with this sequence number that is nearest to where the stream is. */
static uint64_t position_of(const struct reassembly *stream, uint32_t sequence)
{
    const uint64_t near = stream->next ? stream->next : stream->furthest;
    return near ? near + (uint64_t)(int32_t)(sequence - (uint32_t)near) : MIDDLE + sequence;
}

static uint64_t earliest(const struct reassembly *stream)
{
    if (stream->first)
        return stream->first;
    return stream->held.count ? stream->held.at[0].start : stream->furthest;
}

static tld_status hold(struct reassembly *stream, struct piece piece)
{
    if (!TLD_RESERVE(stream->held, stream->held.count + 1))
        return TLD_E_MEMORY;
    uint8_t *copy = malloc(TLD_MAX(piece.size, 1));
    if (!copy)
        return TLD_E_MEMORY;
    piece.bytes = piece.size ? memcpy(copy, piece.bytes, piece.size) : copy;
    stream->held_bytes += (size_t)piece.size + PIECE_COST;

    struct piece *heap = stream->held.at;
    size_t at = stream->held.count++;
    for (; at > 0 && heap[(at - 1) / 2].start > piece.start; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = piece;
    return TLD_OK;
}

static struct piece take_earliest(struct reassembly *stream)
{
    struct piece *heap = stream->held.at;
    const size_t count = --stream->held.count;
    const struct piece taken = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].start < heap[child].start;
        if (heap[child].start >= heap[count].start)
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    stream->held_bytes -= (size_t)taken.size + PIECE_COST;
    return taken;
}

static tld_status lose(const struct reassembly *stream, uint64_t size, const char *cause)
{
    return stream->sink.take(stream->sink.user, (struct stretch){NULL, size, cause});
}

static tld_status lose_stretch(struct reassembly *stream, uint64_t end, const char *cause)
{
    if (end <= stream->next)
        return TLD_OK;
    const uint64_t size = end - stream->next;
    stream->next = end;
    return lose(stream, size, cause);
}

static const char *gap_cause(const struct reassembly *stream)
{
    return stream->next == stream->fragment_end ? "IP fragments are not joined"
                                                : "TCP segments are missing from the capture";
}

/* Gives up on the bytes before `position`: those that were snapped off, and then any others. */
static tld_status lose_until(struct reassembly *stream, uint64_t position)
{
    TLD_TRY(lose_stretch(stream, TLD_MIN(position, stream->snapped_end),
                         "the capture's snap length is too short"));
    return lose_stretch(stream, position, gap_cause(stream));
}

/* Passes on whatever is new in a piece, after reporting any gap before it. */
static tld_status deliver(struct reassembly *stream, const struct piece *piece)
{
    if (!stream->first)
        stream->first = stream->next = piece->start;
    TLD_TRY(lose_until(stream, piece->start));
    const uint64_t end = piece->start + piece->size;
    stream->snapped_end = TLD_MAX(stream->snapped_end, end + piece->snapped);
    if (end <= stream->next)
        return TLD_OK;
    const struct stretch fresh = {piece->bytes + (stream->next - piece->start), end - stream->next};
    stream->next = end;
    return stream->sink.take(stream->sink.user, fresh);
}

/* Delivers the held pieces that start by `position`, and those that then follow with no gap. */
static tld_status release(struct reassembly *stream, uint64_t position)
{
    while (stream->held.count && stream->held.at[0].start <= TLD_MAX(position, stream->next)) {
        const struct piece piece = take_earliest(stream);
        const tld_status status = deliver(stream, &piece);
        free((void *)piece.bytes); /* NOLINT(clang-analyzer-unix.Malloc): each is taken once */
        TLD_TRY(status);
    }
    return TLD_OK;
}

/* With no SYN the start was a guess. Bytes from before it come too late, and are reported lost. */
static tld_status lose_early_bytes(struct reassembly *stream, uint64_t start)
{
    if (stream->has_syn || start >= stream->first)
        return TLD_OK;
    const uint64_t size = stream->first - start;
    stream->first = start;
    return lose(stream, size, "the first TCP segments were captured too late");
}

tld_status reassembly_add(struct reassembly *stream, const struct segment *segment)
{
    const struct piece piece = {position_of(stream, segment->sequence + segment->syn),
                                segment->bytes, segment->size, segment->snapped};
    const uint64_t end = piece.start + piece.size + piece.snapped;
    const bool has_payload = end > piece.start;

    stream->disordered |= has_payload && stream->held.count && piece.start != stream->furthest;
    stream->furthest = TLD_MAX(stream->furthest, end);
    if (segment->fin)
        stream->end = end;
    if (segment->fragment)
        stream->fragment_end = end;
    if (segment->syn && !stream->first)
        stream->first = stream->next = piece.start;
    if (segment->syn || has_payload)
        TLD_TRY(lose_early_bytes(stream, piece.start));
    stream->has_syn |= segment->syn;

    if (has_payload)
        TLD_TRY(piece.start <= stream->next ? deliver(stream, &piece) : hold(stream, piece));
    return release(stream, stream->next);
}

void reassembly_acknowledge(struct reassembly *stream, uint32_t sequence)
{
    const uint64_t position = position_of(stream, sequence);
    if (!stream->furthest)
        stream->furthest = position;
    /* Anything further is another connection's number, or noise. */
    if (position <= stream->furthest + LONGEST_LEAD)
        stream->acknowledged = TLD_MAX(stream->acknowledged, position);
}

tld_status reassembly_skip(struct reassembly *stream)
{
    const uint64_t resumption = stream->held.count ? stream->held.at[0].start : UINT64_MAX;
    if (!reassembly_gap_is_snapped(stream))
        return stream->held.count ? release(stream, resumption) : TLD_OK;
    TLD_TRY(lose_until(stream, TLD_MIN(resumption, stream->snapped_end)));
    return release(stream, stream->next);
}

tld_status reassembly_finish(struct reassembly *stream)
{
    TLD_TRY(release(stream, UINT64_MAX));
    if (!stream->first)
        return TLD_OK;
    TLD_TRY(lose_until(stream, stream->snapped_end));
    if (stream->end)
        return lose_until(stream, stream->end);
    /* A FIN that was not captured takes up one number too. */
    const uint64_t sent = TLD_MAX(stream->furthest, stream->acknowledged);
    if (sent > stream->next + 1)
        return lose_until(stream, sent);
    if (stream->next == stream->fragment_end)
        return lose(stream, 0, gap_cause(stream));
    return TLD_OK;
}

static int by_start(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return TLD_ORDER(a->start, b->start);
}

tld_status reassembly_preview(struct reassembly *stream, const struct reassembly_sink *sink)
{
    /* A sorted array is still a heap. */
    if (stream->held.count)
        qsort(stream->held.at, stream->held.count, sizeof(struct piece), by_start);
    struct reassembly copy = *stream;
    copy.sink = *sink;
    for (size_t i = 0; i < stream->held.count; i++)
        TLD_TRY(deliver(&copy, &stream->held.at[i]));
    return lose_until(&copy, copy.snapped_end);
}

bool reassembly_is_complete(const struct reassembly *stream)
{
    return stream->end && stream->next >= stream->end;
}

bool reassembly_gap_is_snapped(const struct reassembly *stream)
{
    return stream->snapped_end > stream->next;
}

bool reassembly_gap_is_final(const struct reassembly *stream)
{
    return stream->first && stream->acknowledged > stream->next;
}

uint64_t reassembly_distance(const struct reassembly *stream, uint32_t sequence)
{
    const uint64_t position = position_of(stream, sequence);
    if (stream->furthest && position > stream->furthest)
        return position - stream->furthest;
    return position < earliest(stream) ? earliest(stream) - position : 0;
}

bool reassembly_owns_syn(const struct reassembly *stream, uint32_t sequence)
{
    if (stream->has_syn)
        return (uint32_t)stream->first == sequence + 1;
    const uint64_t start = position_of(stream, sequence + 1);
    return !stream->furthest ||
           (start <= earliest(stream) && earliest(stream) - start <= LONGEST_LEAD);
}

void reassembly_free(struct reassembly *stream)
{
    for (size_t i = 0; i < stream->held.count; i++)
        free((void *)stream->held.at[i].bytes);
    free(stream->held.at);
    memset(&stream->held, 0, sizeof stream->held);
    stream->held_bytes = 0;
}
