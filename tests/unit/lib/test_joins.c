/* Captures joined end to end must come apart again exactly where they met. */
#include "suites.h"
#include "transcript.h"

#include <inttypes.h>

/* A transcript with a line at each end and start of a stream, and the bytes of each stream. */
typedef struct {
    bytes transcript;
    bytes streams[2];
    size_t current;
} parting;

static tld_status keep_bytes(void *user, const tld_chunk *chunk)
{
    parting *parts = user;

    bytes_add(&parts->streams[parts->current], chunk->data, chunk->size);
    return TLD_OK;
}

static tld_status write_end(void *user, const tld_stream_info *stream)
{
    bytes_printf(user, "end after %" PRIu64 " bytes, %" PRIu64 " packets, %" PRIu64 " messages\n",
                 stream->bytes, stream->packets, stream->messages);
    return TLD_OK;
}

static tld_status start_next(void *user, const tld_stream_info *stream)
{
    parting *parts = user;

    ck_assert_uint_lt(++parts->current, COUNT(parts->streams));
    ck_assert_uint_eq(stream->start, parts->streams[0].size);
    return TLD_OK;
}

static void take_apart(parting *parts, const bytes *input, size_t step)
{
    tld_parser *parser = transcribing_parser(&parts->transcript, RECORDS | PACKETS | HEADERS);

    ASSERT_OK(tld_parser_on_bytes(parser, keep_bytes, parts));
    ASSERT_OK(tld_parser_on_end(parser, write_end, &parts->transcript));
    ASSERT_OK(tld_parser_on_next_stream(parser, start_next, parts));
    ASSERT_OK(feed_in_steps(parser, input, step));
    tld_parser_free(parser);
}

static void free_parting(parting *parts)
{
    bytes_free(&parts->transcript);
    bytes_free(&parts->streams[0]);
    bytes_free(&parts->streams[1]);
}

/* Joined, the two must read as each does alone. Frees them. */
static void assert_come_apart(bytes first, bytes second)
{
    static const size_t steps[] = {1, 7, 61, 4096, SIZE_MAX};
    parting alone = {0};

    take_apart(&alone, &first, SIZE_MAX);
    take_apart(&alone, &second, SIZE_MAX);
    ck_assert_uint_eq(alone.current, 0);
    for (size_t i = 0; i < COUNT(steps); i++) {
        parting joined = {0};

        take_apart(&joined, &alone.streams[0], steps[i]);
        assert_same_bytes("the first stream", &joined.streams[0], &first);
        assert_same_bytes("the second stream", &joined.streams[1], &second);
        assert_same_bytes("the transcript", &joined.transcript, &alone.transcript);
        free_parting(&joined);
    }
    free_parting(&alone);
    bytes_free(&first);
    bytes_free(&second);
}

static const char *const pairs[][2] = {
    {"armnn-20.08/tiny", "armnn-20.05/tiny"},
    {"armnn-20.02/tiny", "armnn-21.08/tiny"},
    {"armnn-19.11/tiny", "armnn-20.08/tiny"},
    {"damaged/never-acknowledged", "armnn-20.08/tiny"},
    {"damaged/cut-mid-packet", "armnn-20.08/tiny"},
    /* A capture that follows itself has the same pid, as those from a container do. */
    {"armnn-20.08/tiny", "armnn-20.08/tiny"},
    {"armnn-20.02/tiny", "armnn-20.02/tiny"},
    {"armnn-20.02/directory-last", "armnn-20.02/directory-last"},
    {"armnn-20.08/directories-twice", "armnn-20.08/directories-twice"},
};

START_TEST(parts_joined_captures)
{
    assert_come_apart(read_capture(pairs[_i][0], ".bin"), read_capture(pairs[_i][1], ".bin"));
}
END_TEST

START_TEST(parts_streams_of_opposite_byte_orders)
{
    assert_come_apart(assemble(METADATA NEW_DIRECTORY NEW_MESSAGES, _i),
                      assemble(METADATA OLD_DIRECTORY OLD_MESSAGES, !_i));
}
END_TEST

static const char *const single_streams[] = {
    METADATA METADATA METADATA NEW_DIRECTORY NEW_MESSAGES,
    METADATA NEW_MESSAGES METADATA NEW_DIRECTORY,
    METADATA NEW_DIRECTORY METADATA NEW_MESSAGES,
    METADATA NEW_DIRECTORY NEW_MESSAGES METADATA,
};

START_TEST(repeated_metadata_starts_no_stream)
{
    bytes stream = assemble(single_streams[_i], false);
    parting parts = {0};

    take_apart(&parts, &stream, 1);
    ck_assert_uint_eq(parts.current, 0);
    assert_same_bytes("the stream", &parts.streams[0], &stream);
    free_parting(&parts);
    bytes_free(&stream);
}
END_TEST

SUITE(joins)
{
    ADD_CASES(tests, parts_joined_captures, pairs);
    tcase_add_loop_test(tests, parts_streams_of_opposite_byte_orders, 0, 2);
    ADD_CASES(tests, repeated_metadata_starts_no_stream, single_streams);
}
