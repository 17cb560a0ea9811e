/* Finding the protocol's connections among TCP frames, which are made up in memory. */
#include "base/error.h"
#include "fixture.h"
#include "input/pcap/connections.h"
#include "suites.h"

#include <string.h>

enum {
    SERVER = 80, /* the port of the recorder; any other is an application's */
    HELLO = 12
};

/* The start of a stream: the metadata's header and its magic number. */
static const uint8_t hello[HELLO] = {0, 0, 0, 0, 40, 0, 0, 0, 0x34, 0x54, 0x49, 0x45};

static bytes events; /* what the receiver was told; data shows as its direction and size */
static struct connections *table;

static tld_status on_open(void *user, const char *peers, void **connection)
{
    *connection = user;
    bytes_printf(user, "open %s,", peers);
    return TLD_OK;
}

static tld_status on_data(void *user, enum direction direction, const uint8_t *data, size_t size)
{
    (void)data;
    bytes_printf(user, "%c%zu,", direction == FROM_APPLICATION ? '>' : '<', size);
    return TLD_OK;
}

static tld_status on_lost(void *user, enum direction direction, uint64_t size, const char *cause)
{
    (void)cause;
    bytes_printf(user, "%clost %u,", direction == FROM_APPLICATION ? '>' : '<', (unsigned)size);
    return TLD_OK;
}

static tld_status on_close(void *user)
{
    bytes_printf(user, "close,");
    return TLD_OK;
}

static tld_status on_problem(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s: %s", problem->rule, problem->message);
    return TLD_OK;
}

static void set_up(void)
{
    static const struct receiver receiver = {on_open,  on_data, on_lost,
                                             on_close, &events, {on_problem, &events}};
    table = connections_new(&receiver);
}

static void tear_down(void)
{
    connections_free(table);
    bytes_free(&events);
}

static struct frame frame_of(unsigned from, unsigned to, struct segment segment)
{
    return (struct frame){
        {{10, 0, 0, 1}, (uint16_t)from, 4}, {{10, 0, 0, 1}, (uint16_t)to, 4}, segment};
}

static tld_status add(unsigned from, unsigned to, struct segment segment)
{
    const struct frame frame = frame_of(from, to, segment);
    return connections_add(table, &frame, 0);
}

static struct segment data_at(uint32_t sequence, uint32_t size)
{
    return (struct segment){sequence, .bytes = hello, .size = size};
}

/* A SYN, and the start of a stream at `sequence`. */
static tld_status begin(unsigned port, uint32_t sequence)
{
    ASSERT_OK(add(port, SERVER, (struct segment){sequence - 1, .syn = true}));
    return add(port, SERVER, data_at(sequence, HELLO));
}

#define OPEN "open 10.0.0.1:5000 > 10.0.0.1:80,"

/* Asserts what the receiver has been told since the last call. */
static void expect(const char *expected)
{
    ck_assert_str_eq(bytes_text(&events), expected);
    bytes_free(&events);
}

START_TEST(the_application_is_known_by_what_it_sends)
{
    ASSERT_OK(add(SERVER, 5000, (struct segment){699, .syn = true}));
    ASSERT_OK(add(SERVER, 5000, data_at(700, 3)));
    expect("");
    ASSERT_OK(begin(5000, 100));
    expect(OPEN "<3,>12,");
    ASSERT_OK(add(5000, SERVER, (struct segment){112, .fin = true}));
    expect("");
    ASSERT_OK(add(SERVER, 5000, (struct segment){703, .fin = true}));
    expect("close,");
    ASSERT_OK(add(5000, SERVER, data_at(100, HELLO)));
    ASSERT_OK(connections_finish(table));
    expect("");
}
END_TEST

START_TEST(other_traffic_is_ignored_however_much_there_is)
{
    static const uint8_t request[] = "GET / HTTP/1.1\r\n\r\n";
    ASSERT_OK(begin(5000, 100));
    for (unsigned port = 10000; port < 20000; port++)
        ASSERT_OK(add(port, SERVER, (struct segment){1, true, .bytes = request, sizeof request}));
    ASSERT_OK(add(5000, SERVER, data_at(112, 5)));
    ASSERT_OK(connections_finish(table));
    expect(OPEN ">12,>5,close,");
}
END_TEST

START_TEST(a_connection_with_no_syn_is_read_with_its_losses)
{
    ASSERT_OK(add(5000, SERVER, data_at(150, 4)));
    ASSERT_OK(add(5000, SERVER, (struct segment){100, .bytes = hello, HELLO, .snapped = 8}));
    ASSERT_OK(connections_finish(table));
    expect(OPEN ">12,>lost 8,>lost 30,>4,close,");
}
END_TEST

START_TEST(a_reused_port_is_a_new_connection)
{
    ASSERT_OK(begin(5000, 100));
    ASSERT_OK(begin(5000, 900000000));
    ASSERT_OK(add(5000, SERVER, data_at(100, HELLO))); /* a late copy from the first */
    ASSERT_OK(add(5000, SERVER, data_at(900000012, 5)));
    ASSERT_OK(connections_finish(table));
    expect(OPEN ">12,close," OPEN ">12,>5,close,");
}
END_TEST

START_TEST(a_reset_counts_only_at_the_next_number)
{
    struct frame reset = frame_of(5000, SERVER, (struct segment){111});
    reset.rst = true;
    ASSERT_OK(begin(5000, 100));
    ASSERT_OK(connections_add(table, &reset, 0));
    expect(OPEN ">12,");
    reset.segment.sequence = 112;
    ASSERT_OK(connections_add(table, &reset, 0));
    expect("close,");
}
END_TEST

START_TEST(open_connections_are_limited_but_half_closed_ones_make_room)
{
    for (unsigned i = 0; i < 1024; i++)
        ASSERT_OK(begin(6000 + i, 100));
    bytes_free(&events);
    ASSERT_OK(add(6500, SERVER, (struct segment){112, .fin = true}));
    ASSERT_OK(begin(5000, 100));
    expect("close," OPEN ">12,");
    ck_assert_int_eq(begin(5001, 100), E_REFUSED);
    expect("limit: has more open connections than the limit of 1024; pick some with --filter");
}
END_TEST

START_TEST(data_behind_a_gap_is_limited)
{
    static const uint8_t mebibyte[1 << 20];
    struct segment segment = {113, .bytes = mebibyte, sizeof mebibyte};
    ASSERT_OK(begin(5000, 100));
    for (unsigned i = 0; i < 63; i++, segment.sequence += segment.size)
        ASSERT_OK(add(5000, SERVER, segment));
    ck_assert_int_eq(add(5000, SERVER, segment), E_REFUSED);
    expect(OPEN ">12,limit: has more out-of-order TCP data than the limit of 64 MiB");
}
END_TEST

/* The start of a stream, and then a segment from which 8 bytes were snapped off, up to 124. */
static void begin_snapped(unsigned port)
{
    ASSERT_OK(begin(port, 100));
    ASSERT_OK(add(port, SERVER, (struct segment){112, .bytes = hello, 4, .snapped = 8}));
}

START_TEST(snapped_bytes_are_awaited_until_soon_after_the_peer_has_them)
{
    const struct frame later = frame_of(5000, SERVER, data_at(124, 5));
    struct frame reply = frame_of(SERVER, 5000, (struct segment){700});
    reply.ack = true;
    reply.acknowledgement = 124;
    begin_snapped(5000);
    ASSERT_OK(connections_add(table, &later, _i ? 60 : 0));
    ASSERT_OK(connections_add(table, &reply, _i ? 60 : 0));
    expect(OPEN ">12,>4,");
    ASSERT_OK(connections_add(table, &later, _i ? 60 : 1));
    expect(_i ? ">lost 8,>5," : "");
}
END_TEST

START_TEST(data_behind_snapped_bytes_never_passes_the_limit)
{
    static const uint8_t mebibyte[1 << 20];
    for (unsigned port = 5000; port < 5008; port++) {
        struct segment segment = {124, .bytes = mebibyte, sizeof mebibyte};
        begin_snapped(port);
        for (unsigned i = 0; i < 10; i++, segment.sequence += segment.size)
            ASSERT_OK(add(port, SERVER, segment));
    }
    ck_assert_ptr_nonnull(strstr(bytes_text(&events), ">lost 8,>1048576,"));
}
END_TEST

START_TEST(snapped_bytes_keep_no_connection_open)
{
    struct frame reset = frame_of(5000, SERVER, (struct segment){124});
    reset.rst = true;
    begin_snapped(5000);
    ASSERT_OK(connections_add(table, &reset, 0));
    expect(OPEN ">12,>4,>lost 8,close,");
    for (unsigned port = 6000; port < 8000; port++) {
        begin_snapped(port);
        ASSERT_OK(add(port, SERVER, (struct segment){124, .fin = true}));
    }
}
END_TEST

SUITE(connections)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_application_is_known_by_what_it_sends);
    tcase_add_test(tests, other_traffic_is_ignored_however_much_there_is);
    tcase_add_test(tests, a_connection_with_no_syn_is_read_with_its_losses);
    tcase_add_test(tests, a_reused_port_is_a_new_connection);
    tcase_add_test(tests, a_reset_counts_only_at_the_next_number);
    tcase_add_test(tests, open_connections_are_limited_but_half_closed_ones_make_room);
    tcase_add_test(tests, data_behind_a_gap_is_limited);
    tcase_add_loop_test(tests, snapped_bytes_are_awaited_until_soon_after_the_peer_has_them, 0, 2);
    tcase_add_test(tests, data_behind_snapped_bytes_never_passes_the_limit);
    tcase_add_test(tests, snapped_bytes_keep_no_connection_open);
}
