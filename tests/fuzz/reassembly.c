/*
 * TCP reassembly against an oracle that has a flag for every byte. The input is a script: its first
 * step chooses where the sequence numbers wrap, and each later one mostly sends a segment.
 */
#include "input/pcap/reassembly.h"

#include <string.h>

#include "base/compiler.h"
#include "fuzz.h"

enum {
    STEP_SIZE = 3, /* four bits of action, twelve of position and eight of size */
    STARTS = 1024,
    LENGTH = STARTS + 2 * UINT8_MAX
};

enum action {
    SYN,
    FIN,
    SKIP,
    PREVIEW,
    SNAPPED,
    ACTIONS = 16 /* the others send a whole segment */
};

struct oracle {
    bool captured[LENGTH];
    bool snapped[LENGTH];
    bool started;
    bool giving_up; /* only then may a byte that could still come be called lost */
    size_t first;
    size_t next;
    size_t end;
    size_t early; /* bytes before `first` whose loss must be reported now */
};

static uint8_t byte_at(size_t position)
{
    return (uint8_t)(position * 7 + position / 256);
}

static bool was_sent(const struct oracle *oracle, size_t position)
{
    return position < LENGTH && (oracle->captured[position] || oracle->snapped[position]);
}

static tld_status on_data(struct oracle *oracle, const uint8_t *bytes, uint64_t size)
{
    REQUIRE(oracle->started && size > 0 && size <= LENGTH - oracle->next);
    for (size_t i = 0; i < size; i++, oracle->next++)
        REQUIRE(oracle->captured[oracle->next] && bytes[i] == byte_at(oracle->next));
    return TLD_OK;
}

static tld_status on_lost(struct oracle *oracle, uint64_t size)
{
    REQUIRE(oracle->started && size > 0);
    if (oracle->early) {
        REQUIRE(size == oracle->early);
        oracle->early = 0;
        return TLD_OK;
    }
    REQUIRE(size <= LENGTH - oracle->next);
    for (; size > 0; size--, oracle->next++)
        REQUIRE(oracle->giving_up && !oracle->captured[oracle->next]);
    return TLD_OK;
}

static tld_status take(void *oracle, struct stretch stretch)
{
    return stretch.cause ? on_lost(oracle, stretch.size)
                         : on_data(oracle, stretch.bytes, stretch.size);
}

static void expect_start(struct oracle *oracle, size_t position)
{
    if (!oracle->started)
        oracle->first = oracle->next = position;
    oracle->started = true;
}

static void expect_early_loss(struct oracle *oracle, size_t position)
{
    if (oracle->started && position < oracle->first) {
        oracle->early = oracle->first - position;
        oracle->first = position;
    }
}

/* With no SYN, the stream starts at the earliest byte there is. */
static void give_up(struct oracle *oracle)
{
    oracle->giving_up = true;
    for (size_t i = 0; i < LENGTH && !oracle->started; i++)
        if (was_sent(oracle, i))
            expect_start(oracle, i);
}

/* A preview shows what finishing would, and changes nothing. */
static void preview(struct reassembly *stream, const struct oracle *oracle)
{
    struct oracle copy = *oracle;
    const struct reassembly_sink sink = {take, &copy};
    give_up(&copy);
    REQUIRE(reassembly_preview(stream, &sink) == TLD_OK);
    for (size_t i = copy.next; i < LENGTH; i++)
        REQUIRE(!was_sent(&copy, i));
}

static void send_bytes(struct reassembly *stream, struct oracle *oracle, size_t start,
                       struct segment segment)
{
    uint8_t bytes[UINT8_MAX];
    for (size_t i = 0; i < segment.size; i++)
        bytes[i] = byte_at(start + i);
    memset(oracle->captured + start, true, segment.size);
    memset(oracle->snapped + start + segment.size, true, segment.snapped);
    oracle->end = TLD_MAX(oracle->end, start + segment.size + segment.snapped);
    expect_early_loss(oracle, start);

    segment.bytes = bytes;
    REQUIRE(reassembly_add(stream, &segment) == TLD_OK);
}

static void take_step(struct reassembly *stream, struct oracle *oracle, uint32_t origin,
                      const uint8_t *step)
{
    const uint32_t start = (step[0] / ACTIONS * 256U + step[1]) % STARTS;
    const uint32_t size = TLD_MAX(step[2], 1U);

    switch (step[0] % ACTIONS) {
    case SYN:
        expect_start(oracle, 0);
        expect_early_loss(oracle, 0);
        REQUIRE(reassembly_add(stream, &(struct segment){origin - 1, .syn = true}) == TLD_OK);
        break;
    case FIN:
        oracle->end = LENGTH;
        REQUIRE(reassembly_add(stream, &(struct segment){origin + LENGTH, .fin = true}) == TLD_OK);
        break;
    case SKIP:
        give_up(oracle);
        REQUIRE(reassembly_skip(stream) == TLD_OK);
        oracle->giving_up = false;
        break;
    case PREVIEW:
        preview(stream, oracle);
        break;
    case SNAPPED:
        send_bytes(stream, oracle, start,
                   (struct segment){origin + start, .size = size / 2, .snapped = size});
        break;
    default:
        send_bytes(stream, oracle, start, (struct segment){origin + start, .size = size});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < STEP_SIZE)
        return 0;
    const uint32_t origin = (uint32_t)data[0] * 0x1000000U - data[1] * 8U - data[2];
    struct oracle oracle = {0};
    struct reassembly stream = {.sink = {take, &oracle}};

    for (size_t at = STEP_SIZE; at + STEP_SIZE <= size; at += STEP_SIZE) {
        take_step(&stream, &oracle, origin, data + at);
        /* Nothing that could go to the sink is kept back. */
        REQUIRE(!oracle.early);
        REQUIRE(!oracle.started || oracle.next == LENGTH || !oracle.captured[oracle.next]);
    }
    give_up(&oracle);
    REQUIRE(reassembly_finish(&stream) == TLD_OK);
    REQUIRE(!oracle.started || oracle.next == oracle.end);
    REQUIRE(stream.held_bytes == 0);
    reassembly_free(&stream);
    return 0;
}
