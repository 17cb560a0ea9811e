/* Real captures, damaged in every place in turn; and streams that lose bytes or packets. */
#include "suites.h"
#include "transcript.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER = 8,
    MOST_MESSAGES = 4096
};

/* What a parse gave. The sweeps make thousands, so each message is kept as a hash. */
typedef struct {
    const tld_parser *parser;
    size_t count;
    size_t errors;
    struct sighting {
        uint64_t offset;
        uint64_t hash;
    } messages[MOST_MESSAGES];
} outcome;

static tld_status note_message(void *user, const tld_message *message)
{
    outcome *seen = user;
    uint64_t hash = message->declaration->id;

    for (size_t i = 0; i < message->argument_count; i++) {
        const tld_argument *argument = &message->arguments[i];

        hash = 31 * hash + (argument->type == 's' ? strlen(argument->text) : argument->number);
    }
    if (seen->count == MOST_MESSAGES)
        return TLD_STOP;
    seen->messages[seen->count++] = (struct sighting){
        tld_parser_stream(seen->parser)->start + tld_parser_offset(seen->parser), hash};
    return TLD_OK;
}

static tld_status note_problem(void *user, const tld_problem *problem)
{
    ((outcome *)user)->errors += problem->severity == TLD_ERROR;
    return TLD_OK;
}

/* Asserts only on failure, since Check logs each assertion that passes. */
static void parse(const bytes *stream, outcome *seen)
{
    tld_parser *parser = tld_parser_new();

    if (!parser || tld_parser_on_message(parser, note_message, seen) != TLD_OK ||
        tld_parser_on_problem(parser, note_problem, seen) != TLD_OK)
        abort();
    seen->parser = parser;
    seen->count = seen->errors = 0;
    tld_status status = feed_in_steps(parser, stream, SIZE_MAX);
    if (status != TLD_OK && status != TLD_E_FORMAT)
        ck_abort_msg("%s", tld_status_text(status));
    seen->errors += status != TLD_OK;
    tld_parser_free(parser);
}

/* How many messages of `whole` that start in [from, to) are not in `damaged`. */
static size_t lost_between(const outcome *whole, const outcome *damaged, size_t from, size_t to)
{
    const struct sighting *candidate = damaged->messages;
    const struct sighting *end = candidate + damaged->count;
    size_t lost = 0;

    for (size_t i = 0; i < whole->count; i++) {
        const struct sighting *wanted = &whole->messages[i];

        while (candidate < end && candidate->offset < wanted->offset)
            candidate++;
        if (wanted->offset >= from && wanted->offset < to)
            lost += candidate == end || memcmp(candidate, wanted, sizeof *wanted) != 0;
    }
    return lost;
}

/* Where the packet at `start` of an undamaged capture ends. */
static size_t packet_end(const bytes *capture, size_t start)
{
    if (start == capture->size)
        return start;
    const uint8_t *length = (const uint8_t *)capture->data + start + 4;
    return start + HEADER + (size_t)(length[0] | length[1] << 8 | length[2] << 16);
}

static outcome whole, damaged;

static bytes read_whole(const char *name)
{
    bytes capture = read_capture(name, ".bin");

    parse(&capture, &whole);
    ck_assert_uint_gt(whole.count, 0);
    ck_assert_uint_eq(whole.errors, 0);
    return capture;
}

static const char *const small_captures[] = {"armnn-20.02/tiny", "armnn-20.05/tiny",
                                             "armnn-20.08/tiny"};

START_TEST(a_cut_loses_only_its_packet_and_is_reported)
{
    bytes capture = read_whole(small_captures[_i]);

    for (size_t start = 0, end; start < capture.size; start = end) {
        end = packet_end(&capture, start);
        for (size_t size = start; size < end; size++) {
            parse(&(bytes){.data = capture.data, .size = size}, &damaged);
            if (lost_between(&whole, &damaged, 0, start) > 0)
                ck_abort_msg("a cut at %zu loses messages before %zu", size, start);
            if ((damaged.errors == 0) != (size == start && size > 0))
                ck_abort_msg("a cut at %zu gives %zu errors", size, damaged.errors);
        }
    }
    bytes_free(&capture);
}
END_TEST

START_TEST(a_changed_byte_spares_the_packets_before_it)
{
    static const uint8_t flips[] = {0xFF, 0x01, 0x80, 0x04, 0x10};
    bytes capture = read_whole(small_captures[_i]);
    uint8_t *data = (uint8_t *)capture.data;

    for (size_t start = 0, end; start < capture.size; start = end) {
        end = packet_end(&capture, start);
        for (size_t at = start; at < end; at++) {
            data[at] ^= flips[at % COUNT(flips)];
            parse(&capture, &damaged);
            data[at] ^= flips[at % COUNT(flips)];
            if (lost_between(&whole, &damaged, 0, start) > 0)
                ck_abort_msg("a change at %zu loses messages before %zu", at, start);
        }
    }
    bytes_free(&capture);
}
END_TEST

static const char *const false_headers[] = {
    "0 0",
    "-1 -1",
    "0 5000",
    "0x04010000 0",
    "0x04010000 13",
    "0x04010000 9000",
    "0x04010000 0xFFFFFF",
    "0x04010000 0x1000040",
    "0x04000000 4000",
    "0x00020000 20000",
    "0x00040000 4000",
    "0x0C000000 6008",
    "0x20000000 9000",
    "0x00010000 0",
};

START_TEST(a_false_header_loses_at_most_two_packets)
{
    bytes capture = read_whole("armnn-20.08/convnet");
    bytes header = assemble(false_headers[_i], false);
    char original[HEADER];

    for (size_t start = 0; start < capture.size; start = packet_end(&capture, start)) {
        size_t resumed = packet_end(&capture, packet_end(&capture, start));

        memcpy(original, capture.data + start, HEADER);
        memcpy(capture.data + start, header.data, HEADER);
        parse(&capture, &damaged);
        memcpy(capture.data + start, original, HEADER);
        size_t lost = lost_between(&whole, &damaged, 0, start) +
                      lost_between(&whole, &damaged, resumed, SIZE_MAX);
        ck_assert_msg(lost == 0, "\"%s\" at %zu loses %zu messages of other packets",
                      false_headers[_i], start, lost);
        ck_assert_msg(damaged.count >= whole.count || damaged.errors > 0,
                      "\"%s\" at %zu loses messages in silence", false_headers[_i], start);
    }
    bytes_free(&header);
    bytes_free(&capture);
}
END_TEST

START_TEST(a_late_start_loses_only_its_packet)
{
    bytes capture = read_whole("armnn-20.08/tiny");

    for (size_t start = 0, end; start < capture.size; start = end) {
        end = packet_end(&capture, start);
        for (size_t at = start + 1; at < end; at++) {
            parse(&(bytes){.data = capture.data + at, .size = capture.size - at}, &damaged);
            for (size_t i = 0; i < damaged.count; i++)
                damaged.messages[i].offset += at;
            if (lost_between(&whole, &damaged, end, SIZE_MAX) > 0)
                ck_abort_msg("a start at %zu loses messages after %zu", at, end);
        }
    }
    bytes_free(&capture);
}
END_TEST

START_TEST(a_fill_of_any_size_before_a_packet_loses_no_message)
{
    bytes capture = read_whole("armnn-20.08/tiny");
    size_t starts[] = {0, 0}; /* of the first packet and the last */
    while (packet_end(&capture, starts[1]) < capture.size)
        starts[1] = packet_end(&capture, starts[1]);

    for (size_t size = 1; size < 40; size++) {
        for (size_t i = 0; i < COUNT(starts); i++) {
            bytes filled = {0};
            bytes_add(&filled, capture.data, starts[i]);
            for (size_t n = 0; n < 4 * size; n++)
                bytes_add(&filled, _i ? "\xFF" : "", 1);
            bytes_add(&filled, capture.data + starts[i], capture.size - starts[i]);
            parse(&filled, &damaged);
            ck_assert_uint_eq(damaged.count, whole.count);
            ck_assert_uint_eq(damaged.errors, 1);
            bytes_free(&filled);
        }
    }
    bytes_free(&capture);
}
END_TEST

/* With the metadata it makes 115 bytes; an entity takes 20, or 24 with a sequence number. */
#define OPENING METADATA DIRECTORY("4.1 8.1 4.1 1  1 'declareEntity' '' 'p' 'guid'")
#define ENTITY(guid) MESSAGES("1 " #guid ".8")
#define NUMBERED(sequence, guid) " 0x04010000 0x1000010 " #sequence " 1 " #guid ".8 "

static const struct {
    const char *name;
    const char *fields;
    const char *expected;
} streams[] = {
    {"numbers in order", OPENING NUMBERED(7, 5) NUMBERED(8, 6), "entity\t5\nentity\t6\n"},
    {"numbers that wrap", OPENING NUMBERED(-1, 5) NUMBERED(0, 6), "entity\t5\nentity\t6\n"},
    {"a skipped number", OPENING NUMBERED(0, 5) NUMBERED(3, 6) NUMBERED(4, 7),
     "entity\t5\nerror lost-packets at 139\nentity\t6\nentity\t7\n"},
    {"no metadata", NEW_DIRECTORY ENTITY(5), "entity\t5\nwarning no-metadata at 0\n"},
    {"a start in mid-packet", "-1 -1 -1.1 " NEW_DIRECTORY ENTITY(5) ENTITY(6),
     "error garbage at 0\nentity\t5\nentity\t6\nwarning no-metadata at 0\n"},
    {"a packet past the limit", OPENING "0x00020000 0x1000001" ENTITY(5) ENTITY(6),
     "error bad-length at 115\nentity\t5\nentity\t6\n"},
};

START_TEST(reports_a_loss_in_either_byte_order_and_any_split)
{
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        bytes stream = assemble(streams[_i].fields, big_endian);

        for (size_t step = 1; step <= stream.size; step += 1 + step / 4)
            assert_transcript(streams[_i].name, &stream, step, RECORDS | PROBLEMS,
                              streams[_i].expected);
        bytes_free(&stream);
    }
}
END_TEST

/* Each loses 20 bytes, a packet's worth, so that the two sides would fit together. */
static const struct {
    size_t at;
    uint64_t reported;
    const char *expected;
} gaps[] = {
    {135, 20, "entity\t5\nentity\t7\nentity\t8\n"},
    {135, 0, "entity\t5\nentity\t7\nentity\t8\n"},
    {139, 20, "entity\t5\nentity\t8\n"},
    {151, 20, "entity\t5\nentity\t8\n"},
    {151, 0, "entity\t5\nentity\t8\n"},
};

static tld_status write_rule(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s %d\n", problem->rule, strstr(problem->message, "a test") != NULL);
    return TLD_OK;
}

START_TEST(joins_no_packet_across_a_gap)
{
    bytes stream = assemble(OPENING ENTITY(5) ENTITY(6) ENTITY(7) ENTITY(8), false);
    bytes records = {0};
    bytes rules = {0};
    tld_parser *parser = transcribing_parser(&records, RECORDS);
    size_t resumed = gaps[_i].at + 20;

    ASSERT_OK(tld_parser_on_problem(parser, write_rule, &rules));
    ASSERT_OK(tld_parser_feed(parser, stream.data, gaps[_i].at));
    ASSERT_OK(tld_parser_skip(parser, gaps[_i].reported, "a test"));
    ASSERT_OK(tld_parser_feed(parser, stream.data + resumed, stream.size - resumed));
    ASSERT_OK(tld_parser_finish(parser));
    ck_assert_str_eq(bytes_text(&records), gaps[_i].expected);
    ck_assert_msg(strstr(bytes_text(&rules), "lost-bytes 1\n"), "got %s", bytes_text(&rules));
    ck_assert_int_eq(tld_parser_skip(parser, 1, "a test"), TLD_E_INVALID);
    tld_parser_free(parser);
    bytes_free(&rules);
    bytes_free(&records);
    bytes_free(&stream);
}
END_TEST

static const struct {
    int declarations;
    int arguments;
    tld_status expected;
} directories[] = {
    {TLD_MAX_DECLARATIONS, 1, TLD_OK},
    {TLD_MAX_DECLARATIONS + 1, 1, TLD_E_LIMIT},
    {1, TLD_MAX_ARGUMENTS, TLD_OK},
    {1, TLD_MAX_ARGUMENTS + 1, TLD_E_LIMIT},
};

static void spell_declaration(bytes *fields, int id, int arguments)
{
    bytes_printf(fields, " %d 'm' '' '", id);
    for (int i = 0; i < arguments; i++)
        bytes_printf(fields, "I");
    bytes_printf(fields, "' 'a");
    for (int i = 1; i < arguments; i++)
        bytes_printf(fields, ",a%d", i);
    bytes_printf(fields, "'");
}

START_TEST(refuses_a_directory_only_past_the_limits)
{
    bytes fields = {0};
    bytes problems = {0};
    tld_parser *parser = transcribing_parser(&problems, PROBLEMS);

    bytes_printf(&fields, METADATA "0x04000000 { 4.1 8.1 4.1 %d", directories[_i].declarations);
    for (int id = 0; id < directories[_i].declarations; id++)
        spell_declaration(&fields, id, directories[_i].arguments);
    bytes_printf(&fields, " }");
    bytes stream = assemble(fields.data, false);
    ck_assert_int_eq(feed_in_steps(parser, &stream, SIZE_MAX), directories[_i].expected);
    ck_assert_str_eq(bytes_text(&problems),
                     directories[_i].expected == TLD_OK ? "" : "error limit at 48\n");
    tld_parser_free(parser);
    bytes_free(&stream);
    bytes_free(&problems);
    bytes_free(&fields);
}
END_TEST

SUITE(damage)
{
    ADD_CASES(tests, a_cut_loses_only_its_packet_and_is_reported, small_captures);
    ADD_CASES(tests, a_changed_byte_spares_the_packets_before_it, small_captures);
    ADD_CASES(tests, a_false_header_loses_at_most_two_packets, false_headers);
    tcase_add_test(tests, a_late_start_loses_only_its_packet);
    tcase_add_loop_test(tests, a_fill_of_any_size_before_a_packet_loses_no_message, 0, 2);
    ADD_CASES(tests, reports_a_loss_in_either_byte_order_and_any_split, streams);
    ADD_CASES(tests, joins_no_packet_across_a_gap, gaps);
    ADD_CASES(tests, refuses_a_directory_only_past_the_limits, directories);
}
