#include "suites.h"
#include "transcript.h"

#include <string.h>

#define NEW_RECORDS                                                                                \
    "label\t9\tconv1\nentity\t0\nevent_class\t3\t9\nevent\t500\t42\t6\n"                           \
    "relationship\t1\t7\t0\t6\t3\n"
#define OLD_RECORDS                                                                                \
    "label\t9\tconv1\nentity\t0\nevent_class\t3\t\nevent\t500\t42\t6\n"                            \
    "relationship\t1\t7\t0\t6\t\n"

/* With the metadata it makes 115 bytes. */
#define ENTITY_DIRECTORY DIRECTORY("4.1 8.1 4.1 1  1 'declareEntity' '' 'p' 'guid'")
#define ENTITY(guid) MESSAGES("1 " #guid ".8")

/* A device, a counter set, and a category of one counter whose multiplier is 2.5. */
#define COUNTER_WORDS "0x00060005 0x00010002 0x00010001 0x4004000000000000.8 "
#define COUNTER_LINES                                                                              \
    "device 1 cores 2 gpu\nset 2 count 3 set\ncategory cat\n"                                      \
    "counter 5-6 device 1 set 2 class 1 step 1 x2.5 hit|all|"

/* Each stream follows METADATA, and is read in both byte orders and in pieces of every size. */
static const struct {
    const char *name;
    const char *fields;
    unsigned topics;
    const char *expected;
} streams[] = {
    {"today's messages", NEW_DIRECTORY NEW_MESSAGES, RECORDS, NEW_RECORDS},
    {"the old messages", OLD_DIRECTORY OLD_MESSAGES, RECORDS, OLD_RECORDS},
    {"a repeated directory", NEW_DIRECTORY NEW_MESSAGES NEW_DIRECTORY NEW_MESSAGES, RECORDS,
     NEW_RECORDS NEW_RECORDS},
    {"an empty packet of messages", ENTITY_DIRECTORY MESSAGES("") ENTITY(5), RECORDS,
     "entity\t5\n"},
    {"strings of every padding",
     NEW_DIRECTORY MESSAGES("0 1.8 '' 0 2.8 'a' 0 3.8 'ab' 0 4.8 'abc' 0 5.8 'a\tb\n'"), RECORDS,
     "label\t1\t\nlabel\t2\ta\nlabel\t3\tab\nlabel\t4\tabc\nlabel\t5\ta\tb\n\n"},
    {"the largest values", NEW_DIRECTORY MESSAGES("4 -1.8 -1 -2.8"), RECORDS,
     "event\t18446744073709551615\t4294967295\t18446744073709551614\n"},
    {"metadata and a directory",
     "0 { 0x45495434 0x400000 4096 77 40 42 0 45 49 0 <i> <hw> <app> 0x10000 0x04010000 "
     "0x401002 }" ENTITY_DIRECTORY,
     HEADERS,
     "metadata 400000 4096 77 -|-|-|-\nmetadata 400000 4096 77 i|hw|-|app 4010000=401002\n"
     "directory 4 8 4\n1 declareEntity||p|guid\n"},
    {"permuted ids",
     DIRECTORY("4.1 8.1 4.1 2  0 'declareEntity' '' 'p' 'guid' "
               "4000000000 'declareLabel' '' 'ps' 'guid,value'")
         MESSAGES("4000000000 9.8 'x'  0 5.8"),
     RECORDS, "label\t9\tx\nentity\t5\n"},
    {"extra and reordered arguments",
     DIRECTORY(
         "4.1 8.1 4.1 1  4 'declareEvent' '' 'psIt@' 'eventGuid,note,core,threadId,timestamp'")
         MESSAGES("4 6.8 'hello' 3 42 500.8"),
     ARGUMENTS | RECORDS,
     "declareEvent eventGuid=6 note=hello core=3 threadId=42 timestamp=500\nevent\t500\t42\t6\n"},
    {"narrow pointers", DIRECTORY("4.1 4.1 2.1 1 " EVENT_DECLARATION) MESSAGES("4 500.8 42.2 6"),
     RECORDS, "event\t500\t42\t6\n"},
    {"a declaration never seen",
     DIRECTORY("4.1 8.1 4.1 2  8 'tick' '' '' ''  9 'heat' '' 'ilFLs' 'a,b,c,d,e'")
         MESSAGES("9 -2 -3.8 0x3fc00000 0x100000000.8 'hot'  8"),
     ARGUMENTS | RECORDS, "heat a=-2 b=-3 c=1.5 d=4294967296 e=hot\ntick\n"},
    {"messages before their directory", OLD_MESSAGES METADATA OLD_DIRECTORY ENTITY(5), RECORDS,
     OLD_RECORDS "entity\t5\n"},
    {"today's layout, inferred", NEW_MESSAGES, RECORDS,
     "warning inferred-layout at 56\n" NEW_RECORDS},
    {"the old layout, inferred", OLD_MESSAGES MESSAGES("2 8.8"), RECORDS,
     "warning inferred-layout at 56\n" OLD_RECORDS "event_class\t8\t\n"},
    {"a sequence number", ENTITY_DIRECTORY "0x04010000 0x01000010 33  1 5.8", PACKETS | RECORDS,
     "metadata at 0 length 40\ntimeline-directory at 48 length 59\n"
     "messages at 115 length 16 sequence 33\nentity\t5\n"},
    {"selections", "0x40000 { 10000 1.2 2.2 } 0x40000 {} 0x50000 { 9.8 3.2 } 0x50000 {}", COUNTERS,
     "select every 10000: 1 2\nselect every 0:\nselect for 9: 3\nselect for 0:\n"},
    {"samples",
     "0x0c000000 { 500.8 1.2 10 2.2 -1 } 0x0c080000 { 501.8 9.8 1.2 11 } 0x0c090000 { 502.8 9.8 }",
     COUNTERS,
     "sample at 500 1=10 2=4294967295\nsample at 501 before 9 1=11\nsample at 502 after 9\n"},
    {"today's counter directory",
     "0x20000 { 0x10000 24 0x10000 28 0x10000 32  12 24 36  0x10002 8 'gpu'  0x20003 8 'set' "
     "0x10000 12 16 12 'cat' " COUNTER_WORDS "32 40 48 'hit' 'all' 'ops' }",
     COUNTERS, "new counters\n" COUNTER_LINES "ops\n"},
    {"the old counter directory",
     "0x20000 { 0x10000 0 0x10000 4 0x10000 8  0 16 32  0x10002 0 'gpu'  0x20003 0 'set' "
     "0 0x10000 0 4 12 'cat' " COUNTER_WORDS "0 8 0 'hit' 'all' }",
     COUNTERS, "old counters\n" COUNTER_LINES "-\n"},
    {"an unknown packet", ENTITY_DIRECTORY "0x00090000 { 1 2 3.1 }" ENTITY(5), RECORDS,
     "warning unknown-packet at 115\nentity\t5\n"},
    {"an undeclared message", ENTITY_DIRECTORY MESSAGES("1 5.8  7  1 6.8") ENTITY(8), RECORDS,
     "entity\t5\nerror undeclared-message at 135\nentity\t8\n"},
    {"a message that outruns its packet", ENTITY_DIRECTORY MESSAGES("1 5.8  1 6") ENTITY(8),
     RECORDS, "entity\t5\nerror bad-packet at 135\nentity\t8\n"},
    {"a counter directory that points outside", "0x20000 { 0 24 0 24 0x10000 4000 }", COUNTERS,
     "error bad-packet at 48\n"},
    {"a cut payload", ENTITY_DIRECTORY ENTITY(5) MESSAGES("1 6.8 1 7.8") "~", RECORDS,
     "entity\t5\nerror cut-packet at 135\n"},
    {"a cut header", ENTITY_DIRECTORY ENTITY(5) "0x04010000", RECORDS,
     "entity\t5\nerror cut-packet at 135\n"},
    {"garbage between packets", ENTITY_DIRECTORY "-1 -1 -1.1" ENTITY(5) ENTITY(6), RECORDS,
     "error garbage at 115\nentity\t5\nentity\t6\n"},
    {"an impossible length", ENTITY_DIRECTORY "0x0c000000 0x7fffffff" ENTITY(5) ENTITY(6), RECORDS,
     "error bad-length at 115\nentity\t5\nentity\t6\n"},
};

START_TEST(reads_a_stream_in_any_split)
{
    bytes fields = {0};

    bytes_printf(&fields, "%s%s", METADATA, streams[_i].fields);
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        bytes stream = assemble(fields.data, big_endian);

        for (size_t step = stream.size; step > 0; step--)
            assert_transcript(streams[_i].name, &stream, step, streams[_i].topics | PROBLEMS,
                              streams[_i].expected);
        bytes_free(&stream);
    }
    bytes_free(&fields);
}
END_TEST

static const struct {
    const char *fields;
    tld_packet_kind kind;
} empty_packets[] = {
    {METADATA "0x10000 0", TLD_PACKET_ACKNOWLEDGE},
    {METADATA "0x30000 0", TLD_PACKET_REQUEST_DIRECTORIES},
    {METADATA "0x60000 0", TLD_PACKET_ACTIVATE},
    {METADATA "0x70000 0", TLD_PACKET_DEACTIVATE},
    {METADATA "0x90000 0", TLD_PACKET_UNKNOWN},
    {"0x10000 0  0 0", TLD_PACKET_END},
};

static tld_status keep_kind(void *user, const tld_packet *packet)
{
    *(int *)user = (int)packet->kind;
    return TLD_OK;
}

START_TEST(frames_an_empty_packet)
{
    tld_parser *parser = tld_parser_new();
    int last = -1;

    ASSERT_OK(tld_parser_on_packet(parser, keep_kind, &last));
    consume(parser, assemble(empty_packets[_i].fields, false));
    ck_assert_int_eq(last, empty_packets[_i].kind);
}
END_TEST

/* Arm's own decoder wrote each .records.tsv. */
static const char *const captures[] = {
    "armnn-20.02/tiny",         "armnn-20.02/directory-last", "armnn-20.05/tiny",
    "armnn-20.08/name-longest", "armnn-20.08/name-newline",   "armnn-21.08/tiny",
    "damaged/network-missing",
};

START_TEST(agrees_with_arms_decoder)
{
    static const size_t steps[] = {1, 7, 4096, SIZE_MAX};
    bytes stream = read_capture(captures[_i], ".bin");
    bytes expected = read_capture(captures[_i], ".records.tsv");

    for (size_t i = 0; i < COUNT(steps); i++)
        assert_transcript(captures[_i], &stream, steps[i], RECORDS | PROBLEMS, expected.data);
    bytes_free(&stream);
    bytes_free(&expected);
}
END_TEST

#define INFERENCES_RUN                                                                             \
    "counter 4-4 device 0 set 0 class 0 step 0 x1 "                                                \
    "Inferences run|The number of inferences run|inferences\n"

static const struct {
    const char *capture;
    const char *lines;
} excerpts[] = {
    {"armnn-19.11/tiny", "3 declareRelationship|declare relationship|Ippp|"},
    {"armnn-20.02/convnet", "metadata 400000 4096 12865 ArmNN|-|Armnn 20.02|driver-20.02 0=400000"},
    {"armnn-20.02/convnet", "old counters\ncategory ArmNN_Runtime\n"},
    {"armnn-20.02/convnet", INFERENCES_RUN},
    {"armnn-20.08/no-timeline", "new counters\ncategory ArmNN_Runtime\n"},
    {"armnn-20.08/no-timeline", INFERENCES_RUN},
    {"armnn-20.08/no-timeline", "sample at 1377086754561 0=1 1=0 2=1 3=0 4=1\n"},
    {"damaged/cut-mid-packet", "error cut-packet at 50102\n"},
    {"armnn-20.08/convnet.incoming", "select every 10000: 0 1 2 3 4\n"},
};

START_TEST(reads_the_other_packets_of_a_capture)
{
    bytes transcript = {0};

    consume(transcribing_parser(&transcript, HEADERS | COUNTERS | PROBLEMS),
            read_capture(excerpts[_i].capture, ".bin"));
    ck_assert_msg(strstr(bytes_text(&transcript), excerpts[_i].lines), "no %s in %.900s",
                  excerpts[_i].lines, bytes_text(&transcript));
    bytes_free(&transcript);
}
END_TEST

static tld_status keep_info(void *user, const tld_stream_info *stream)
{
    *(tld_stream_info *)user = *stream;
    return TLD_OK;
}

START_TEST(counts_what_nobody_asked_for)
{
    tld_parser *parser = tld_parser_new();
    tld_stream_info info = {0};

    ASSERT_OK(tld_parser_on_end(parser, keep_info, &info));
    consume(parser, read_capture("armnn-20.02/tiny", ".bin"));
    ck_assert_uint_eq(info.bytes, 9204);
    ck_assert_uint_eq(info.packets, 196);
    ck_assert_uint_eq(info.messages, 94);
    ck_assert(!info.big_endian);
}
END_TEST

static tld_status stop(void *user, const tld_entity *entity)
{
    (void)user;
    (void)entity;
    return TLD_STOP;
}

START_TEST(a_callback_stops_the_parse_for_good)
{
    bytes transcript = {0};
    bytes stream = assemble(METADATA NEW_DIRECTORY NEW_MESSAGES NEW_MESSAGES, false);
    tld_parser *parser = transcribing_parser(&transcript, RECORDS | PROBLEMS);

    ASSERT_OK(tld_parser_on_entity(parser, stop, NULL));
    ck_assert_int_eq(feed_in_steps(parser, &stream, SIZE_MAX), TLD_STOP);
    ck_assert_int_eq(tld_parser_feed(parser, stream.data, stream.size), TLD_STOP);
    ck_assert_int_eq(tld_parser_finish(parser), TLD_STOP);
    ck_assert_str_eq(bytes_text(&transcript), "label\t9\tconv1\nentity\t0\n");
    tld_parser_free(parser);
    bytes_free(&stream);
    bytes_free(&transcript);
}
END_TEST

START_TEST(delivers_a_packet_as_soon_as_it_is_whole)
{
    bytes transcript = {0};
    bytes stream = assemble(METADATA NEW_DIRECTORY NEW_MESSAGES, false);
    tld_parser *parser = transcribing_parser(&transcript, RECORDS);

    ASSERT_OK(tld_parser_feed(parser, stream.data, stream.size));
    ck_assert_str_eq(bytes_text(&transcript), NEW_RECORDS);
    ASSERT_OK(tld_parser_finish(parser));
    ck_assert_int_eq(tld_parser_feed(parser, stream.data, stream.size), TLD_E_INVALID);
    tld_parser_free(parser);
    bytes_free(&stream);
    bytes_free(&transcript);
}
END_TEST

START_TEST(waits_for_a_directory_only_up_to_the_limit)
{
    bytes transcript = {0};
    bytes metadata = assemble(METADATA, false);
    bytes packet = assemble(NEW_MESSAGES, false);
    bytes stream = {0};
    tld_parser *parser = transcribing_parser(&transcript, PROBLEMS);

    bytes_add(&stream, metadata.data, metadata.size);
    while (stream.size < (size_t)2 * TLD_MAX_WAITING)
        bytes_add(&stream, packet.data, packet.size);
    ASSERT_OK(tld_parser_feed(parser, stream.data, stream.size));
    ck_assert_str_eq(bytes_text(&transcript), "warning inferred-layout at 56\n");
    ck_assert_uint_eq(tld_parser_stream(parser)->messages, (stream.size - 48) / packet.size * 5);
    tld_parser_free(parser);
    bytes_free(&stream);
    bytes_free(&packet);
    bytes_free(&metadata);
    bytes_free(&transcript);
}
END_TEST

static const char *const not_streams[] = {"", "<A few words of plain text, and no packet.>"};

START_TEST(refuses_input_with_no_packet)
{
    bytes stream = assemble(not_streams[_i], false);
    tld_parser *parser = tld_parser_new();

    ck_assert_int_eq(feed_in_steps(parser, &stream, SIZE_MAX), TLD_E_FORMAT);
    tld_parser_free(parser);
    bytes_free(&stream);
}
END_TEST

START_TEST(refuses_a_null_callback_and_one_too_many)
{
    tld_parser *parser = tld_parser_new();

    ck_assert_int_eq(tld_parser_on_entity(parser, NULL, NULL), TLD_E_INVALID);
    for (int i = 0; i < TLD_MAX_CALLBACKS; i++)
        ASSERT_OK(tld_parser_on_entity(parser, stop, NULL));
    ck_assert_int_eq(tld_parser_on_entity(parser, stop, NULL), TLD_E_LIMIT);
    tld_parser_free(parser);
}
END_TEST

SUITE(parser)
{
    ADD_CASES(tests, reads_a_stream_in_any_split, streams);
    ADD_CASES(tests, frames_an_empty_packet, empty_packets);
    ADD_CASES(tests, agrees_with_arms_decoder, captures);
    ADD_CASES(tests, reads_the_other_packets_of_a_capture, excerpts);
    ADD_CASES(tests, refuses_input_with_no_packet, not_streams);
    tcase_add_test(tests, counts_what_nobody_asked_for);
    tcase_add_test(tests, a_callback_stops_the_parse_for_good);
    tcase_add_test(tests, delivers_a_packet_as_soon_as_it_is_whole);
    tcase_add_test(tests, waits_for_a_directory_only_up_to_the_limit);
    tcase_add_test(tests, refuses_a_null_callback_and_one_too_many);
}
