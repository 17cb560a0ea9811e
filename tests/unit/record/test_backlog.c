/* The kernel is the judge here: real sockets are filled until they refuse a packet. */
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/compiler.h"
#include "fixture.h"
#include "record/backlog.h"
#include "suites.h"

/* Sizes of packets, taken in turn; the last row is an inference of a tiny network, and a sample. */
static const uint32_t mixes[][4] = {
    {8, 8, 8, 8},         {46, 46, 46, 46},         {200, 700, 200, 700},
    {998, 3000, 8, 3800}, {4096, 4096, 4096, 4096}, {164, 164, 1528, 46},
};

static struct write_costs costs;
static struct backlog backlog;
static tld_parser *parser;
static int ends[2];

static void set_up(void)
{
    ck_assert(write_costs_open(&costs));
    ck_assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    backlog = (struct backlog){&costs};
    parser = tld_parser_new();
    bytes metadata = assemble(METADATA, false);
    ASSERT_OK(tld_parser_feed(parser, metadata.data, metadata.size));
    bytes_free(&metadata);
    ASSERT_OK(backlog_attach(&backlog, parser));
}

static void tear_down(void)
{
    tld_parser_free(parser);
    write_costs_close(&costs);
    (void)close(ends[0]);
    (void)close(ends[1]);
}

/* Writes counter selections until `most` are written or one is refused. Returns how many went. */
static size_t write_packets(const uint32_t sizes[4], size_t most)
{
    for (size_t count = 0; count < most; count++) {
        const uint32_t size = sizes[count % 4];
        const uint8_t packet[LARGEST_PACKET] = {
            0, 0, 4, 0, (uint8_t)(size - 8), (uint8_t)((size - 8) >> 8)};
        if (write(ends[0], packet, size) < 0) {
            ck_assert_int_eq(errno, EAGAIN);
            return count;
        }
    }
    return most;
}

static void read_all(void)
{
    uint8_t data[10000];
    for (ssize_t size; (size = read(ends[1], data, sizeof data)) > 0;)
        ASSERT_OK(tld_parser_feed(parser, data, (size_t)size));
}

START_TEST(a_socket_is_full_when_it_refuses_a_packet_and_no_sooner)
{
    const size_t fit = write_packets(mixes[_i], SIZE_MAX);
    read_all();
    ck_assert_int_eq(backlog_clear(&backlog, 0), FULL_BRIEFLY);

    ck_assert_uint_eq(write_packets(mixes[_i], fit - 1), fit - 1);
    read_all();
    ck_assert_int_eq(backlog_clear(&backlog, 10 * TLD_SECOND), HAD_ROOM);

    ck_assert_uint_eq(write_packets(mixes[_i], fit), fit);
    read_all();
    ck_assert_int_eq(backlog_clear(&backlog, TLD_SECOND), FULL_IN_STALL);
}

START_TEST(more_than_fits_counts_only_after_a_stall)
{
    for (int round = 0; round < 2; round++) {
        (void)write_packets(mixes[1], SIZE_MAX);
        read_all();
    }
    ck_assert_int_eq(backlog_clear(&backlog, _i ? TLD_SECOND : TLD_MILLISECOND),
                     _i ? FULL_IN_STALL : HAD_ROOM);
}

START_TEST(what_is_written_during_a_read_does_not_hide_that_it_was_full)
{
    (void)write_packets(mixes[_i], SIZE_MAX);
    read_all();
    backlog_mark(&backlog);
    (void)write_packets(mixes[_i], 3);
    read_all();
    ck_assert_int_eq(backlog_clear(&backlog, 0), FULL_BRIEFLY);
}

SUITE(backlog)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_socket_is_full_when_it_refuses_a_packet_and_no_sooner, 0,
                        TLD_COUNT(mixes));
    tcase_add_loop_test(tests, more_than_fits_counts_only_after_a_stall, 0, 2);
    tcase_add_loop_test(tests, what_is_written_during_a_read_does_not_hide_that_it_was_full, 0,
                        TLD_COUNT(mixes));
}
