#include "wire/header.h"

#include <tldecode/parser.h>

#include "wire/cursor.h"

enum {
    FAMILY_SHIFT = 26,
    TIMELINE_FAMILY = 1
};

/* A payload is `least` bytes and then any number of steps; with a step of 0, no more. */
static const struct {
    const char *name;
    uint32_t word;
    uint32_t least;
    uint32_t step;
} kinds[] = {
    [TLD_PACKET_UNKNOWN] = {"unknown", UINT32_MAX, 0, 1},
    [TLD_PACKET_METADATA] = {"metadata", 0x00000000, TLD_METADATA_HEAD, 1},
    [TLD_PACKET_ACKNOWLEDGE] = {"acknowledge", 0x00010000, 0, 0},
    [TLD_PACKET_COUNTER_DIRECTORY] = {"counter-directory", 0x00020000, TLD_COUNTER_HEAD, 1},
    [TLD_PACKET_REQUEST_DIRECTORIES] = {"request-directories", 0x00030000, 0, 0},
    [TLD_PACKET_SELECTION] = {"selection", 0x00040000, 4, 2},
    [TLD_PACKET_JOB_SELECTION] = {"job-selection", 0x00050000, 8, 2},
    [TLD_PACKET_ACTIVATE] = {"activate", 0x00060000, 0, 0},
    [TLD_PACKET_DEACTIVATE] = {"deactivate", 0x00070000, 0, 0},
    [TLD_PACKET_DIRECTORY] = {"timeline-directory", 0x04000000, TLD_DIRECTORY_HEAD, 1},
    [TLD_PACKET_MESSAGES] = {"messages", 0x04010000, 0, 1},
    [TLD_PACKET_SAMPLE] = {"sample", 0x0C000000, 8, TLD_SAMPLE_PAIR},
    [TLD_PACKET_SAMPLE_BEFORE_JOB] = {"sample-before-job", 0x0C080000, 16, TLD_SAMPLE_PAIR},
    [TLD_PACKET_SAMPLE_AFTER_JOB] = {"sample-after-job", 0x0C090000, 16, TLD_SAMPLE_PAIR},
    [TLD_PACKET_END] = {"end", 0x00000000, 0, 0},
};

const char *tld_packet_kind_name(tld_packet_kind kind)
{
    return kinds[(size_t)kind < TLD_COUNT(kinds) ? kind : TLD_PACKET_UNKNOWN].name;
}

uint32_t tld_packet_word(tld_packet_kind kind)
{
    return kinds[kind].word;
}

static bool is_timeline_word(uint32_t word)
{
    return word >> FAMILY_SHIFT == TIMELINE_FAMILY;
}

bool tld_is_command(tld_packet_kind kind)
{
    return (size_t)kind < TLD_COUNT(kinds) && kinds[kind].step == 0;
}

static tld_packet_kind kind_of(uint32_t word)
{
    /* Backwards, since messages and samples are most of any stream. */
    for (unsigned kind = TLD_PACKET_SAMPLE_AFTER_JOB; kind > TLD_PACKET_UNKNOWN; kind--)
        if (kinds[kind].word == word)
            return (tld_packet_kind)kind;
    return TLD_PACKET_UNKNOWN;
}

tld_header tld_read_header(const uint8_t *bytes, bool big_endian)
{
    const uint32_t word = tld_load32(bytes, big_endian);
    const uint32_t second = tld_load32(bytes + 4, big_endian);
    if (!is_timeline_word(word))
        return (tld_header){word, second, kind_of(word), false, (word & 0xFFFF) != 0};

    /* This family keeps a stream id in the low byte, and a flag above its length. */
    return (tld_header){
        .word = word,
        .length = second % TLD_SEQUENCE_BIT,
        .kind = kind_of(word & ~0xFFU),
        .has_sequence = (second & TLD_SEQUENCE_BIT) != 0,
        .stray_bits = (word & 0xFF00) != 0 || second / TLD_SEQUENCE_BIT > 1,
    };
}

bool tld_length_fits(tld_packet_kind kind, uint32_t length)
{
    if (length == 0 && (kind == TLD_PACKET_SELECTION || kind == TLD_PACKET_JOB_SELECTION))
        return true;
    if (length < kinds[kind].least || length > TLD_MAX_PACKET)
        return false;
    const uint32_t step = kinds[kind].step;
    return step ? step == 1 || (length - kinds[kind].least) % step == 0 : length == 0;
}
