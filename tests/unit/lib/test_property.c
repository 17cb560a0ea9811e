/* Whatever is encoded comes back the same, however it is split. A case's number is its seed. */
#include "suites.h"
#include "transcript.h"

enum {
    SEEDS = 100,
    MOST_RECORDS = 400,
    LONGEST_TEXT = 5000, /* more than a packet usually holds */
    MOST_ITEMS = 4,
    DECLARATIONS = 5
};

typedef struct {
    uint64_t state;
    tld_encoder *encoder;
    tld_directory directory;
    tld_declaration declarations[DECLARATIONS];
    bool old;
    bytes expected;
} generator;

/* The upper half of a linear congruential generator: the same on every C library. */
static uint32_t random_word(generator *g)
{
    g->state = g->state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(g->state >> 32);
}

static uint32_t below(generator *g, uint32_t limit)
{
    return random_word(g) % limit;
}

/* Small numbers are as likely as large ones, since they look most like a packet's header. */
static uint64_t number(generator *g, unsigned width)
{
    uint64_t bits = (uint64_t)random_word(g) << 32;

    bits |= random_word(g);
    return bits >> (63 - below(g, 8 * width));
}

static uint16_t uid(generator *g)
{
    return (uint16_t)number(g, 2);
}

static tld_guid guid(generator *g)
{
    return number(g, g->directory.pointer_bytes);
}

/* Encodes a record, and notes the line that the parser owes for it. */
#define EMIT(g, kind, record)                                                                      \
    do {                                                                                           \
        ASSERT_OK(tld_encode_##kind((g)->encoder, record));                                        \
        ASSERT_OK(write_##kind(&(g)->expected, record));                                           \
    } while (0)

static void add_label(generator *g)
{
    char text[LONGEST_TEXT];
    tld_label label = {.guid = guid(g), .value = text};

    label.length = below(g, below(g, 20) == 0 ? LONGEST_TEXT : 12);
    for (size_t i = 0; i < label.length; i++)
        text[i] = (char)(1 + below(g, 127));
    text[label.length] = '\0';
    EMIT(g, label, &label);
}

static void add_entity(generator *g)
{
    tld_entity entity = {guid(g)};

    EMIT(g, entity, &entity);
}

static void add_event_class(generator *g)
{
    tld_event_class event_class = {.guid = guid(g), .has_name = !g->old};

    event_class.name_guid = guid(g);
    EMIT(g, event_class, &event_class);
}

static void add_event(generator *g)
{
    tld_event event = {.timestamp = number(g, 8)};

    event.thread_id = number(g, g->directory.thread_id_bytes);
    event.guid = guid(g);
    EMIT(g, event, &event);
}

static void add_relationship(generator *g)
{
    tld_relationship relationship = {.type = below(g, 6), .has_attribute = !g->old};

    relationship.guid = guid(g);
    relationship.head = guid(g);
    relationship.tail = guid(g);
    relationship.attribute = guid(g);
    EMIT(g, relationship, &relationship);
}

static void add_selection(generator *g)
{
    uint16_t uids[MOST_ITEMS];
    tld_selection selection = {.uids = uids, .uid_count = 1 + below(g, MOST_ITEMS)};

    selection.kind = below(g, 2) ? TLD_PACKET_SELECTION : TLD_PACKET_JOB_SELECTION;
    selection.period_us = random_word(g);
    selection.object = number(g, 8);
    for (size_t i = 0; i < selection.uid_count; i++)
        uids[i] = uid(g);
    EMIT(g, selection, &selection);
}

static void add_sample(generator *g)
{
    static const tld_packet_kind kinds[] = {TLD_PACKET_SAMPLE, TLD_PACKET_SAMPLE_BEFORE_JOB,
                                            TLD_PACKET_SAMPLE_AFTER_JOB};
    tld_counter_value values[MOST_ITEMS];
    tld_sample sample = {.values = values, .value_count = below(g, MOST_ITEMS + 1)};

    sample.kind = kinds[below(g, COUNT(kinds))];
    sample.timestamp = number(g, 8);
    sample.object = number(g, 8);
    for (size_t i = 0; i < sample.value_count; i++) {
        values[i].uid = uid(g);
        values[i].value = random_word(g);
    }
    EMIT(g, sample, &sample);
}

static void add_counter_directory(generator *g)
{
    static const tld_device devices[] = {{1, 4, "cpu"}, {2, 1, "a gpu"}};
    static const tld_counter_set sets[] = {{3, 2, "cache"}, {4, 1, "bus"}};
    static const tld_counter counters[] = {{5, 8, 1, 3, 1, 0, 0.5, "hits", "Cache hits", "lines"},
                                           {9, 9, 0, 0, 0, 1, 1e9, "waits", "", NULL}};
    static const tld_category categories[] = {{"both", counters, 2}, {"none", NULL, 0}};
    tld_counter_directory directory = {g->old, devices, 0, sets, 0, categories, 0};

    directory.device_count = below(g, COUNT(devices) + 1);
    directory.set_count = below(g, COUNT(sets) + 1);
    directory.category_count = below(g, COUNT(categories) + 1);
    EMIT(g, counter_directory, &directory);
}

static void add_directory(generator *g)
{
    ASSERT_OK(tld_encode_directory(g->encoder, &g->directory));
}

/* Either generation's directory, with other widths and ids. */
static void choose_layout(generator *g)
{
    g->old = below(g, 2);
    g->directory = g->old ? *tld_old_directory() : *tld_standard_directory();
    ck_assert_uint_eq(g->directory.declaration_count, DECLARATIONS);
    g->directory.pointer_bytes = (uint8_t)(1U << below(g, 4));
    g->directory.thread_id_bytes = (uint8_t)(1U << below(g, 4));

    uint32_t first_id = (uint32_t)number(g, 3);
    uint32_t rotation = below(g, DECLARATIONS);
    for (uint32_t i = 0; i < DECLARATIONS; i++) {
        g->declarations[i] = g->directory.declarations[i];
        g->declarations[i].id = first_id + (i + rotation) % DECLARATIONS;
    }
    g->directory.declarations = g->declarations;
}

static bytes generate(generator *g)
{
    static void (*const steps[])(generator *) = {
        add_label,     add_entity, add_event_class,       add_event,    add_relationship,
        add_selection, add_sample, add_counter_directory, add_directory};
    bytes stream = {0};

    g->encoder = tld_encoder_new(below(g, 4)); /* any set of the two flags */
    ASSERT_OK(tld_encode_metadata(g->encoder, &(tld_metadata){.max_packet = 4096, .pid = 77}));
    choose_layout(g);
    add_directory(g);
    for (uint32_t left = 1 + below(g, MOST_RECORDS); left > 0; left--) {
        steps[below(g, COUNT(steps))](g);
        if (below(g, 16) == 0)
            drain(g->encoder, &stream);
    }
    drain(g->encoder, &stream);
    tld_encoder_free(g->encoder);
    return stream;
}

static void feed_in_random_pieces(generator *g, tld_parser *parser, const bytes *stream)
{
    for (size_t at = 0; at < stream->size;) {
        size_t size = (size_t)(number(g, 2) % (stream->size - at + 1));

        ASSERT_OK(tld_parser_feed(parser, stream->data + at, size));
        at += size;
    }
    ASSERT_OK(tld_parser_finish(parser));
}

START_TEST(decodes_what_was_encoded)
{
    generator g = {.state = (uint64_t)_i};
    bytes stream = generate(&g);
    bytes actual = {0};
    tld_parser *parser = transcribing_parser(&actual, RECORDS | COUNTERS | PROBLEMS);

    feed_in_random_pieces(&g, parser, &stream);
    assert_same_bytes("decoded", &actual, &g.expected);
    tld_parser_free(parser);
    bytes_free(&actual);
    bytes_free(&stream);
    bytes_free(&g.expected);
}
END_TEST

START_TEST(reads_damage_the_same_in_any_split)
{
    generator g = {.state = (uint64_t)_i};
    bytes stream = generate(&g);
    bytes whole = {0};
    bytes split = {0};
    tld_parser *parser = transcribing_parser(&split, EVERYTHING);

    /* The first hundred bytes are spared, so that the input is always taken for a stream. */
    for (int i = 0; i < 8; i++) {
        size_t at = 100 + below(&g, (uint32_t)stream.size - 100);
        stream.data[at] = (char)below(&g, 256);
    }
    feed_in_random_pieces(&g, parser, &stream);
    consume(transcribing_parser(&whole, EVERYTHING), stream);
    assert_same_bytes("damaged", &split, &whole);
    tld_parser_free(parser);
    bytes_free(&whole);
    bytes_free(&split);
    bytes_free(&g.expected);
}
END_TEST

SUITE(property)
{
    tcase_add_loop_test(tests, decodes_what_was_encoded, 0, SEEDS);
    tcase_add_loop_test(tests, reads_damage_the_same_in_any_split, 0, SEEDS);
}
