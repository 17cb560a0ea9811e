#include <string.h>

#include "fixture.h"
#include "input/streamline/channels.h"
#include "input/streamline/streamline.h"
#include "suites.h"

#define SUMMARY "{ 1.1 1.1 11.1 0x0D320A31 0x340D330A 0x0D0A.2 0x35.1 0.1 0.1 9.1 } "
/* Frames of the first two applications. A packet's length here is that of its payload. */
#define FIRST(packet) "{ 10.1 0x7E.1 " packet " } "
#define SECOND(packet) "{ 10.1 0x7D.1 " packet " } "
#define PACKET(number) "0x04010000 4 " #number
#define HELLO "0 4 0"

struct memory {
    struct source source;
    bytes content;
    size_t read;
    size_t step;
};

/* What was received: problems and losses as they come, and each stream when it is closed. */
struct log {
    bytes text;
    size_t opened;
    size_t size;
    struct connection {
        struct log *log;
        bytes data;
    } connections[MOST_CHANNELS];
};

static size_t pull(struct source *source, void *buffer, size_t size)
{
    struct memory *memory = (struct memory *)source;
    size = TLD_MIN(TLD_MIN(size, memory->step), memory->content.size - memory->read);
    memcpy(buffer, memory->content.data + memory->read, size);
    memory->read += size;
    return size;
}

static void close_memory(struct source *source)
{
    bytes_free(&((struct memory *)source)->content);
}

static tld_status on_open(void *user, const char *peers, void **connection)
{
    struct log *log = user;
    ck_assert_ptr_null(peers);
    log->connections[log->opened].log = log;
    *connection = &log->connections[log->opened++];
    return TLD_OK;
}

static tld_status on_data(void *user, enum direction direction, const uint8_t *data, size_t size)
{
    (void)direction;
    return collect(&((struct connection *)user)->data, data, size);
}

static tld_status on_lost(void *user, enum direction direction, uint64_t size, const char *cause)
{
    (void)direction, (void)cause;
    bytes_printf(&((struct connection *)user)->log->text, "lost %d,", (int)size);
    return TLD_OK;
}

/* Logs the low byte of each small packet's payload. */
static tld_status on_close(void *user)
{
    struct connection *connection = user;
    struct log *log = connection->log;
    bytes_printf(&log->text, "stream");
    for (size_t at = 0; at + 12 <= TLD_MIN(connection->data.size, 48); at += 12)
        bytes_printf(&log->text, " %d", connection->data.data[at + 8]);
    bytes_printf(&log->text, ",");
    log->size += connection->data.size;
    bytes_free(&connection->data);
    return TLD_OK;
}

static tld_status on_problem(void *log, const tld_problem *problem)
{
    bytes_printf(&((struct log *)log)->text, "%s,", problem->rule);
    return TLD_OK;
}

/* Frees `content`. */
static void read_into(struct log *log, bytes content, size_t step)
{
    struct memory memory = {{pull, close_memory}, content, .step = step};
    const struct receiver receiver = {on_open, on_data, on_lost, on_close, log, {on_problem, log}};
    ck_assert(streamline_probe(&memory.source));
    ASSERT_OK(streamline_read(&memory.source, &receiver));
    source_close(&memory.source);
}

static void add_fields(bytes *to, const char *fields, size_t times)
{
    bytes more = assemble(fields, false);
    for (size_t i = 0; i < times; i++)
        bytes_add(to, more.data, more.size);
    bytes_free(&more);
}

static const struct {
    const char *fields;
    const char *expected;
} captures[] = {
    {SUMMARY FIRST(HELLO) SECOND(HELLO) FIRST(PACKET(1)) SECOND(PACKET(2)) FIRST(PACKET(3)),
     "stream 0 1 3,stream 0 2,"},
    {SUMMARY FIRST(PACKET(1)) FIRST(PACKET(2)) FIRST(HELLO) FIRST(PACKET(3)), "stream 0 1 2 3,"},
    {SUMMARY FIRST(PACKET(1)), "stream 1,"},
    {"{ 11.1 7 } " SUMMARY "{ 60.1 1 2 } { 10.1 3.1 0 4 5 } " FIRST(HELLO), "stream 0,"},
    {SUMMARY FIRST("0 0x04000000 0"), "stream 0,"}, /* big-endian */
    {SUMMARY FIRST(HELLO) "0xFFFFFFFF " FIRST(PACKET(1)), "bad-container,stream 0 1,"},
    {SUMMARY FIRST(HELLO) FIRST("0x04010000 99 1") FIRST(PACKET(2)), "bad-container,stream 0 2,"},
    {SUMMARY FIRST(HELLO) FIRST(PACKET(1)) "~", "lost 4,bad-container,stream 0,"},
    /* A frame of 256 MiB takes in what follows. A longer one is no frame. */
    {SUMMARY FIRST(HELLO) "0x10000000 11.1 " FIRST(PACKET(1)), "bad-container,stream 0,"},
    {SUMMARY FIRST(HELLO) "0x10000001 11.1 " FIRST(PACKET(1)), "bad-container,stream 0 1,"},
    {SUMMARY FIRST(HELLO) "1.1", "bad-container,stream 0,"},
};

START_TEST(frames_become_streams_in_any_split)
{
    for (size_t step = 1; step <= 1000; step *= 10) {
        struct log log = {0};
        read_into(&log, assemble(captures[_i].fields, false), step);
        ck_assert_str_eq(bytes_text(&log.text), captures[_i].expected);
        bytes_free(&log.text);
    }
}
END_TEST

START_TEST(a_fill_of_any_size_costs_no_packet)
{
    static const size_t sizes[] = {4, 39, 40, 41, 42, 100, 3 * SOURCE_BLOCK + 1};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct log log = {0};
        bytes content = assemble(SUMMARY FIRST(HELLO), false);
        add_fields(&content, _i ? "255.1" : "0.1", sizes[i]);
        add_fields(&content, FIRST(PACKET(1)), 1);
        read_into(&log, content, SIZE_MAX);
        ck_assert_str_eq(bytes_text(&log.text), "bad-container,stream 0 1,");
        bytes_free(&log.text);
    }
}
END_TEST

START_TEST(packets_wait_only_so_long_for_their_metadata)
{
    const size_t count = MOST_HELD / 12 + 1;
    struct log log = {0};
    bytes content = assemble(SUMMARY, false);
    add_fields(&content, FIRST(PACKET(1)), count);
    add_fields(&content, FIRST(HELLO), 1);
    read_into(&log, content, SIZE_MAX);
    ck_assert_str_eq(bytes_text(&log.text), "no-metadata,stream 1 1 1 1,");
    ck_assert_uint_eq(log.size, count * 12);
    bytes_free(&log.text);
}
END_TEST

START_TEST(applications_past_the_limit_are_reported_once)
{
    struct log log = {0};
    bytes content = assemble(SUMMARY, false);
    for (unsigned i = 0; i < MOST_CHANNELS + 2; i++) {
        char fields[64];
        (void)snprintf(fields, sizeof fields, "{ 10.1 %u.1 %u.1 " HELLO " }", 0x80 | i % 128,
                       0x40 + i / 128);
        add_fields(&content, fields, 1);
    }
    read_into(&log, content, SIZE_MAX);
    ck_assert_uint_eq(log.opened, MOST_CHANNELS);
    ck_assert_ptr_eq(strstr(bytes_text(&log.text), "limit,stream"), log.text.data);
    bytes_free(&log.text);
}
END_TEST

START_TEST(the_summary_must_start_in_the_first_8_mib)
{
    const size_t start = (8 << 20) - 1 + (size_t)_i;
    char other[32];
    (void)snprintf(other, sizeof other, "%zu", start - 4);
    struct memory memory = {{pull, close_memory}, assemble(other, false), .step = SIZE_MAX};
    add_fields(&memory.content, "11.1", start - 4);
    add_fields(&memory.content, SUMMARY, 1);
    ck_assert_int_eq(streamline_probe(&memory.source), _i == 0);
    source_close(&memory.source);
}
END_TEST

/* Metadata; or, if it was joined late, an ack, a counter directory, a selection or messages. */
static const char *const bare_starts[] = {
    METADATA, "0x00010000 0", "0x00020000 4 0", "0x00040000 4 10000", (PACKET(1)),
};

/* A bare stream on a pipe must not be waited for. */
START_TEST(a_bare_stream_is_told_by_its_first_word)
{
    struct memory memory = {{pull, close_memory}, assemble(bare_starts[_i], false), .step = 1};
    ck_assert(!streamline_probe(&memory.source));
    ck_assert_uint_eq(memory.read, 4);
    source_close(&memory.source);
}
END_TEST

SUITE(streamline)
{
    ADD_CASES(tests, frames_become_streams_in_any_split, captures);
    tcase_add_loop_test(tests, a_fill_of_any_size_costs_no_packet, 0, 2);
    tcase_add_test(tests, packets_wait_only_so_long_for_their_metadata);
    tcase_add_test(tests, applications_past_the_limit_are_reported_once);
    tcase_add_loop_test(tests, the_summary_must_start_in_the_first_8_mib, 0, 2);
    ADD_CASES(tests, a_bare_stream_is_told_by_its_first_word, bare_starts);
}
