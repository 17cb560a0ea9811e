/* The conversation with one application over a socket pair, and what is counted of it. */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/compiler.h"
#include "record/scratch.h"
#include "record/session.h"
#include "suites.h"

#define ACKNOWLEDGE "0x10000 0 "
#define LIST "0x30000 0 "
#define ACTIVATE "0x60000 0 "
#define DEACTIVATE "0x70000 0 "
#define SELECT(fields) "0x40000 { " fields " } "

static struct plan plan;
static struct totals totals;
static struct destinations files;
static struct write_costs costs;
static struct session *session;
static int application;

static void connect_application(void)
{
    int ends[2];
    struct error error;
    plan = (struct plan){.period_us = 10000};
    totals = (struct totals){0};
    ck_assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    ASSERT_OK(
        destinations_open(&files, &(struct output_settings){"run.bin"}, NULL, notice_log, &error));
    ck_assert(write_costs_open(&costs));
    application = ends[0];
    session = malloc(sizeof *session);
    *session = (struct session){{ends[1], &plan, notice_log}, &files, &totals, true, {&costs}};
}

static void disconnect(void)
{
    ck_assert(shutdown(application, SHUT_WR) == 0);
    session_read(session, tld_now_ns());
    ck_assert(!session_is_connected(session));
    session_free(session);
    write_costs_close(&costs);
    (void)close(application);
    close_destinations(&files);
    script_free(&plan.script);
    free(plan.counters.at);
}

static void play(bytes stream)
{
    for (size_t at = 0, size; at < stream.size; at += size) {
        size = TLD_MIN(stream.size - at, 1000);
        ck_assert(write(application, stream.data + at, size) == (ssize_t)size);
        session_read(session, tld_now_ns());
    }
    bytes_free(&stream);
}

static void assert_commands(const char *fields, bool big_endian)
{
    char received[256];
    bytes expected = assemble(fields, big_endian);
    const ssize_t size = read(application, received, sizeof received);
    assert_same_bytes("commands", &(bytes){received, size < 0 ? 0 : (size_t)size}, &expected);
    bytes_free(&expected);
}

START_TEST(metadata_is_answered_in_its_own_byte_order)
{
    play(assemble(METADATA, _i));
    assert_commands(ACKNOWLEDGE ACTIVATE, _i);
    ck_assert_uint_eq(session->control.pid, 77);
    disconnect();
}

START_TEST(counters_are_chosen_by_name_or_uid)
{
    plan.selects = true;
    ck_assert(TLD_APPEND(plan.counters, "4") && TLD_APPEND(plan.counters, "network UNLOADS") &&
              TLD_APPEND(plan.counters, "Bogus"));
    play(read_capture("armnn-20.08/tiny", ".bin"));
    assert_commands(ACKNOWLEDGE ACTIVATE SELECT("10000 1.2 4.2"), false);
    assert_noticed_once("unknown counter");
    assert_noticed_once("'Bogus'");
    disconnect();
}

START_TEST(a_script_runs_as_it_falls_due)
{
    struct error error;
    ASSERT_OK(script_parse(&plan.script, "LIST\nWAIT 5\nENABLE", "s", &error));
    play(assemble(METADATA, false));
    ck_assert_uint_eq(session_update(session, 1000), 6000);
    ck_assert_uint_eq(session_update(session, 5999), 6000);
    assert_commands(ACKNOWLEDGE LIST, false);
    ck_assert_uint_eq(session_update(session, 6000), UINT64_MAX);
    assert_commands(ACTIVATE, false);
    disconnect();
}

START_TEST(a_stop_ends_the_recording_but_not_the_connection)
{
    play(assemble(METADATA, false));
    session_stop(session, 1);
    assert_commands(ACKNOWLEDGE ACTIVATE DEACTIVATE SELECT(""), false);
    while (session_update(session, 1000000000) != UINT64_MAX)
        continue;
    assert_noticed_once("run.bin: 48 bytes and 0 inferences");
    play(assemble(NEW_DIRECTORY, false));
    disconnect();
    ck_assert_uint_eq(totals.bytes, 48);
}

START_TEST(an_unwanted_application_is_only_acknowledged)
{
    session->wanted = false;
    play(assemble(METADATA, false));
    assert_commands(ACKNOWLEDGE, false);
    disconnect();
    ck_assert(totals.recorded == 0 && access("run.bin", F_OK) != 0);
}

START_TEST(a_run_is_saved_and_counted)
{
    bytes capture = read_capture("armnn-20.08/convnet", ".bin");
    play(read_capture("armnn-20.08/convnet", ".bin"));
    disconnect();
    ck_assert(totals.recorded == 1 && !totals.lost && !totals.in_doubt && totals.problems == 0);
    ck_assert_uint_eq(totals.inferences, 20);
    ck_assert_uint_eq(totals.bytes, capture.size);
    assert_file("run.bin", capture.data, capture.size);
    bytes_free(&capture);
}

START_TEST(a_packet_cut_short_is_a_loss)
{
    play(assemble(METADATA NEW_DIRECTORY NEW_MESSAGES "~", false));
    disconnect();
    ck_assert(totals.lost);
}

static const struct {
    uint64_t unread_ns;
    bool inferences_follow;
    bool relayed;
    bool probably_lost;
    const char *notice;
} overflows[] = {
    {TLD_SECOND, false, false, true, "the application's socket filled up"},
    {TLD_SECOND, true, false, true, "packets were probably lost"},
    {0, false, false, true, "packets were probably lost"},
    {0, true, false, false, "packets may have been lost"},
    {TLD_SECOND, false, true, false, "cannot see whether"},
};

START_TEST(a_full_socket_is_a_loss_unless_the_checks_could_have_shown_one)
{
    bytes empty_packet = assemble(MESSAGES(""), false);
    session->relayed = overflows[_i].relayed;
    play(assemble(METADATA NEW_DIRECTORY, false));
    while (write(application, empty_packet.data, empty_packet.size) > 0)
        continue;
    bytes_free(&empty_packet);
    session_read(session, tld_now_ns() - overflows[_i].unread_ns);
    if (overflows[_i].inferences_follow)
        play(read_capture("armnn-20.08/tiny", ".bin"));
    disconnect();
    ck_assert(totals.in_doubt && !totals.lost);
    ck_assert_int_eq(totals.probably_lost, overflows[_i].probably_lost);
    assert_noticed_once(overflows[_i].notice);
}

SUITE(session)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_checked_fixture(tests, connect_application, NULL);
    tcase_add_loop_test(tests, metadata_is_answered_in_its_own_byte_order, 0, 2);
    tcase_add_test(tests, counters_are_chosen_by_name_or_uid);
    tcase_add_test(tests, a_script_runs_as_it_falls_due);
    tcase_add_test(tests, a_stop_ends_the_recording_but_not_the_connection);
    tcase_add_test(tests, an_unwanted_application_is_only_acknowledged);
    tcase_add_test(tests, a_run_is_saved_and_counted);
    tcase_add_test(tests, a_packet_cut_short_is_a_loss);
    tcase_add_loop_test(tests, a_full_socket_is_a_loss_unless_the_checks_could_have_shown_one, 0,
                        TLD_COUNT(overflows));
}
