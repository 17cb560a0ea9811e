#include "fixture.h"
#include "suites.h"

static const tld_entity entity = {.guid = 0};

/* Frees the encoder too. */
static void assert_encoded(tld_encoder *encoder, const char *fields, bool big_endian)
{
    bytes actual = {0};
    bytes expected = assemble(fields, big_endian);

    drain(encoder, &actual);
    assert_same_bytes("encoded", &actual, &expected);
    bytes_free(&actual);
    bytes_free(&expected);
    tld_encoder_free(encoder);
}

static void five_messages(tld_encoder *encoder)
{
    ASSERT_OK(tld_encode_label(encoder, &(tld_label){9, "conv1", 5}));
    ASSERT_OK(tld_encode_entity(encoder, &entity));
    ASSERT_OK(tld_encode_event_class(encoder, &(tld_event_class){3, 9, true}));
    ASSERT_OK(tld_encode_event(encoder, &(tld_event){500, 42, 6}));
    ASSERT_OK(tld_encode_relationship(encoder, &(tld_relationship){1, 7, 0, 6, 3, true}));
}

static void new_timeline(tld_encoder *encoder)
{
    ASSERT_OK(tld_encode_directory(encoder, tld_standard_directory()));
    five_messages(encoder);
}

static void old_timeline(tld_encoder *encoder)
{
    ASSERT_OK(tld_encode_directory(encoder, tld_old_directory()));
    five_messages(encoder);
}

static void own_message(tld_encoder *encoder)
{
    static const tld_declaration heat = {9, "heat", "", "iFps", "a,b,c,d"};
    static const tld_argument values[] = {
        {.integer = -2}, {.real = 1.5F}, {.number = 7}, {.text = "hot", .length = 3}};

    ASSERT_OK(tld_encoder_use_directory(encoder, &(tld_directory){4, 2, 4, &heat, 1}));
    ASSERT_OK(tld_encode_message(encoder, 9, values, COUNT(values)));
}

static void commands(tld_encoder *encoder)
{
    ASSERT_OK(tld_encode_command(encoder, TLD_PACKET_ACKNOWLEDGE));
    ASSERT_OK(tld_encode_command(encoder, TLD_PACKET_REQUEST_DIRECTORIES));
    ASSERT_OK(tld_encode_command(encoder, TLD_PACKET_ACTIVATE));
    ASSERT_OK(tld_encode_command(encoder, TLD_PACKET_DEACTIVATE));
    ASSERT_OK(tld_encode_packet(encoder, 0x90000, "ab", 3));
    ASSERT_OK(tld_encode_command(encoder, TLD_PACKET_END));
}

static void job_counters(tld_encoder *encoder)
{
    static const uint16_t uid = 3;
    static const tld_counter_value value = {3, 11};
    static const tld_selection selection = {TLD_PACKET_JOB_SELECTION, 0, 9, &uid, 1};
    static const tld_sample before = {TLD_PACKET_SAMPLE_BEFORE_JOB, 501, 9, &value, 1};
    static const tld_sample after = {TLD_PACKET_SAMPLE_AFTER_JOB, 502, 9, NULL, 0};

    ASSERT_OK(tld_encode_selection(encoder, &selection));
    ASSERT_OK(tld_encode_sample(encoder, &before));
    ASSERT_OK(tld_encode_sample(encoder, &after));
}

static void two_packets(tld_encoder *encoder)
{
    ASSERT_OK(tld_encode_entity(encoder, &entity));
    tld_encoder_end_packet(encoder);
    ASSERT_OK(tld_encode_entity(encoder, &entity));
}

static void refusals(tld_encoder *encoder)
{
    static const tld_declaration only = {1, "declareEntity", "", "p", "guid"};

    ASSERT_OK(tld_encoder_use_directory(encoder, &(tld_directory){4, 4, 4, &only, 1}));
    ASSERT_OK(tld_encode_entity(encoder, &entity));
    ck_assert_int_eq(tld_encode_entity(encoder, &(tld_entity){UINT64_C(1) << 32}), TLD_E_INVALID);
    ck_assert_int_eq(tld_encode_event(encoder, &(tld_event){0}), TLD_E_UNKNOWN);
    ck_assert_int_eq(tld_encode_message(encoder, 2, NULL, 0), TLD_E_UNKNOWN);
    ck_assert_int_eq(tld_encode_message(encoder, 1, NULL, 0), TLD_E_INVALID);
    ck_assert_int_eq(tld_encode_command(encoder, TLD_PACKET_SAMPLE), TLD_E_INVALID);
    ck_assert_int_eq(tld_encoder_use_directory(encoder, &(tld_directory){4, 3, 4, &only, 1}),
                     TLD_E_INVALID);
    ASSERT_OK(tld_encode_entity(encoder, &entity));
}

static const struct {
    void (*encode)(tld_encoder *);
    unsigned flags;
    const char *fields;
} scripts[] = {
    {five_messages, 0, NEW_MESSAGES},
    {new_timeline, 0, DIRECTORY(NEW_LAYOUT) NEW_MESSAGES},
    {old_timeline, 0, DIRECTORY(OLD_LAYOUT) OLD_MESSAGES},
    {own_message, 0, MESSAGES("9 -2 0x3fc00000 7.2 'hot'")},
    {commands, 0, "0x10000 0  0x30000 0  0x60000 0  0x70000 0  0x90000 { <ab> }  0 0"},
    {job_counters, 0,
     "0x50000 { 9.8 3.2 } 0x0c080000 { 501.8 9.8 3.2 11 } 0x0c090000 { 502.8 9.8 }"},
    {two_packets, 0, MESSAGES("1 0.8") MESSAGES("1 0.8")},
    {two_packets, TLD_ENCODE_SEQUENCE,
     "0x04010000 0x01000010 0 1 0.8  0x04010000 0x01000010 1 1 0.8"},
    {refusals, 0, MESSAGES("1 0  1 0")},
};

START_TEST(writes_the_protocols_bytes)
{
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        tld_encoder *encoder =
            tld_encoder_new(scripts[_i].flags | (big_endian ? TLD_ENCODE_BIG_ENDIAN : 0));

        scripts[_i].encode(encoder);
        assert_encoded(encoder, scripts[_i].fields, big_endian);
    }
}
END_TEST

START_TEST(fills_a_packet_up_to_4096_bytes)
{
    enum {
        ENTITIES_THAT_FIT = (4096 - 8) / 12
    };
    tld_encoder *encoder = tld_encoder_new(0);
    bytes fields = {0};

    bytes_printf(&fields, "0x04010000 {");
    for (int i = 0; i < ENTITIES_THAT_FIT; i++) {
        ASSERT_OK(tld_encode_entity(encoder, &entity));
        bytes_printf(&fields, " 1 0.8");
    }
    ASSERT_OK(tld_encode_entity(encoder, &entity));
    bytes_printf(&fields, "}" MESSAGES("1 0.8"));
    assert_encoded(encoder, fields.data, false);
    bytes_free(&fields);
}
END_TEST

#define RELAYED(X)                                                                                 \
    X(metadata)                                                                                    \
    X(counter_directory)                                                                           \
    X(selection)                                                                                   \
    X(sample)                                                                                      \
    X(label)                                                                                       \
    X(entity)                                                                                      \
    X(event_class)                                                                                 \
    X(event)                                                                                       \
    X(relationship)

RELAYED(DEFINE_RELAY)

static tld_status relay_directory(void *encoder, const tld_directory *directory)
{
    return tld_encoder_use_directory(encoder, directory);
}

/*
 * Keeps the original's packet boundaries. It copies empty packets, which no other callback hears
 * of, and the timeline directory, which the encoder would not cut short as Arm NN does.
 */
static tld_status relay_packet(void *encoder, const tld_packet *packet)
{
    tld_encoder_end_packet(encoder);
    if (packet->length > 0 && packet->kind != TLD_PACKET_DIRECTORY)
        return TLD_OK;
    return tld_encode_packet(encoder, packet->word, packet->payload, packet->length);
}

static const char *const captures[] = {
    "armnn-19.11/tiny",    "armnn-20.02/tiny",         "armnn-20.05/tiny",
    "armnn-21.08/tiny",    "armnn-20.08/name-longest", "armnn-20.08/convnet.incoming",
    "armnn-20.08/convnet",
};

START_TEST(rewrites_a_capture_byte_for_byte)
{
    bytes original = read_capture(captures[_i], ".bin");
    bytes copy = {0};
    tld_encoder *encoder = tld_encoder_new(0);
    tld_parser *parser = tld_parser_new();

#define ADD_RELAY(kind) ASSERT_OK(tld_parser_on_##kind(parser, relay_##kind, encoder));
    RELAYED(ADD_RELAY)
    ADD_RELAY(directory)
    ADD_RELAY(packet)
    ASSERT_OK(feed_in_steps(parser, &original, SIZE_MAX));
    drain(encoder, &copy);
    assert_same_bytes(captures[_i], &copy, &original);
    tld_parser_free(parser);
    tld_encoder_free(encoder);
    bytes_free(&copy);
    bytes_free(&original);
}
END_TEST

SUITE(encoder)
{
    ADD_CASES(tests, writes_the_protocols_bytes, scripts);
    ADD_CASES(tests, rewrites_a_capture_byte_for_byte, captures);
    tcase_add_test(tests, fills_a_packet_up_to_4096_bytes);
}
