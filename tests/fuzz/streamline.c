/*
 * A Streamline capture, with its counters. The input is a zip or a data file; or else the two XML
 * files and the data, parted by form feeds, which reaches the counters with no checksum in the way.
 */
#include <string.h>

#include "fuzz.h"
#include "input/streamline/counters.h"
#include "input/streamline/streamline.h"

enum {
    MOST_BYTES = 1 << 20 /* a few compressed bytes can stand for gigabytes */
};

struct memory {
    struct source source;
    tld_chunk rest;
    struct digest dice; /* draws the size of each read */
};

struct tally {
    size_t open;
    size_t bytes;
    size_t problems;
};

static size_t memory_pull(struct source *source, void *buffer, size_t size)
{
    struct memory *memory = (struct memory *)source;
    if (memory->rest.size == 0)
        return 0;
    const size_t count = draw_size(&memory->dice, TLD_MIN(size, memory->rest.size));
    memcpy(buffer, memory->rest.data, count);
    memory->rest = (tld_chunk){memory->rest.data + count, memory->rest.size - count};
    return count;
}

static void memory_close(struct source *source)
{
    (void)source;
}

static struct memory memory_of(tld_chunk bytes)
{
    struct memory memory = {{memory_pull, memory_close}, bytes};
    digest_bytes(&memory.dice, bytes.data, bytes.size);
    return memory;
}

static tld_status on_open(void *user, const char *peers, void **connection)
{
    REQUIRE(!peers && ++((struct tally *)user)->open <= MOST_CHANNELS);
    *connection = user;
    return TLD_OK;
}

static tld_status on_bytes(void *user, const uint8_t *bytes, size_t size)
{
    struct tally *tally = user;
    REQUIRE(tally->open > 0 && size > 0);
    digest_bytes(&(struct digest){0}, bytes, size);
    return (tally->bytes += size) > MOST_BYTES ? TLD_STOP : TLD_OK;
}

static tld_status on_data(void *user, enum direction direction, const uint8_t *bytes, size_t size)
{
    REQUIRE(direction == FROM_APPLICATION);
    return on_bytes(user, bytes, size);
}

static tld_status on_lost(void *user, enum direction direction, uint64_t size, const char *cause)
{
    REQUIRE(((struct tally *)user)->open > 0 && direction == FROM_APPLICATION && size && *cause);
    return TLD_OK;
}

static tld_status on_close(void *user)
{
    REQUIRE(((struct tally *)user)->open-- > 0);
    return TLD_OK;
}

static tld_status on_problem(void *user, const tld_problem *problem)
{
    REQUIRE(*problem->message);
    ((struct tally *)user)->problems++;
    return TLD_OK;
}

static struct memory next_part(tld_chunk *rest)
{
    const uint8_t *end = memchr(rest->data, '\f', rest->size);
    const tld_chunk part = {rest->data, end ? (size_t)(end - rest->data) : rest->size};
    const size_t used = part.size + (end != NULL);
    *rest = (tld_chunk){rest->data + used, rest->size - used};
    return memory_of(part);
}

static void read_parts(tld_chunk rest, const struct receiver *receiver)
{
    struct counters counters = {0};
    struct memory captured = next_part(&rest);
    struct memory events = next_part(&rest);
    struct memory data = memory_of(rest);
    REQUIRE(catalog_read_captured(&counters.catalog, &captured.source) == TLD_OK);
    REQUIRE(catalog_read_events(&counters.catalog, &events.source) == TLD_OK);

    struct frames frames = {&data.source, &receiver->problems};
    do {
        REQUIRE(frames_next(&frames) == TLD_OK);
        if (frames.frame.kind == FRAME_SUMMARY)
            counters_take_summary(&counters, &frames);
        else if (frames.frame.kind == FRAME_COUNTERS)
            REQUIRE(counters_take(&counters, &frames) == TLD_OK);
    } while (frames.frame.kind != FRAME_NONE);

    struct channels channels = {receiver, .count = 1};
    REQUIRE(on_open(receiver->user, NULL, &channels.at[0].connection) == TLD_OK);
    const tld_status status = counters_deliver(&counters, &channels);
    REQUIRE(status == TLD_OK || status == TLD_STOP);
    counters_free(&counters);
    source_close(&captured.source);
    source_close(&events.source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tally tally = {0};
    const struct receiver receiver = {on_open,
                                      on_data,
                                      on_lost,
                                      on_close,
                                      &tally,
                                      {on_problem, &tally},
                                      .add_counters = on_bytes};
    struct memory memory = memory_of((tld_chunk){data, size});
    if (streamline_probe(&memory.source)) {
        const tld_status status = streamline_read(&memory.source, &receiver);
        REQUIRE(status == TLD_STOP || (status == TLD_OK && tally.open == 0) ||
                (status == E_REFUSED && tally.problems > 0));
    } else {
        read_parts((tld_chunk){data, size}, &receiver);
    }
    source_close(&memory.source);
    return 0;
}
