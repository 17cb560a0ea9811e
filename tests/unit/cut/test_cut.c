/* Cuts of streams that no recording has: big-endian, numbered, and with no directory. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixture.h"
#include "suites.h"

#include "cut/cut.h"

DEFINE_RELAY(metadata)
DEFINE_RELAY(directory)
DEFINE_RELAY(label)
DEFINE_RELAY(entity)
DEFINE_RELAY(event_class)
DEFINE_RELAY(event)
DEFINE_RELAY(relationship)

static tld_status adopt_directory(void *encoder, const tld_directory *directory)
{
    return tld_encoder_use_directory(encoder, directory);
}

static const struct variant {
    const char *path;
    unsigned encoding;
    tld_directory_fn *on_directory;
} variants[] = {
    {CAPTURES "/armnn-20.08/convnet.bin", TLD_ENCODE_BIG_ENDIAN, relay_directory},
    {CAPTURES "/armnn-20.08/convnet.bin", TLD_ENCODE_SEQUENCE, relay_directory},
    {CAPTURES "/armnn-20.08/convnet.bin", 0, adopt_directory},
    {CAPTURES "/armnn-20.05/convnet.bin", 0, adopt_directory},
};

struct rewriting {
    const struct variant *variant;
    tld_encoder *encoder;
};

static tld_status attach_relays(void *user, struct run *run)
{
    const struct rewriting *rewriting = user;
    tld_parser *parser = run->stream.parser;
    tld_encoder *encoder = rewriting->encoder;
    TLD_TRY(tld_parser_on_metadata(parser, relay_metadata, encoder));
    TLD_TRY(tld_parser_on_directory(parser, rewriting->variant->on_directory, encoder));
    TLD_TRY(tld_parser_on_label(parser, relay_label, encoder));
    TLD_TRY(tld_parser_on_entity(parser, relay_entity, encoder));
    TLD_TRY(tld_parser_on_event_class(parser, relay_event_class, encoder));
    TLD_TRY(tld_parser_on_event(parser, relay_event, encoder));
    return tld_parser_on_relationship(parser, relay_relationship, encoder);
}

/* Writes the variant to a new file, whose name replaces the Xs of `path`. */
static void write_variant(const struct variant *variant, char *path)
{
    struct rewriting rewriting = {variant, tld_encoder_new(variant->encoding)};
    const struct request request = {.attach = attach_relays, .user = &rewriting};
    struct capture capture;
    ASSERT_OK(capture_load(&capture, variant->path, &request));
    size_t size;
    const uint8_t *data = tld_encoder_take(rewriting.encoder, &size);
    const int fd = mkstemp(path);
    ck_assert_int_eq(write(fd, data, size), (ssize_t)size);
    ck_assert_int_eq(close(fd), 0);
    capture_free(&capture);
    tld_encoder_free(rewriting.encoder);
}

static tld_status feed(void *parser, const void *data, size_t size)
{
    return tld_parser_feed(parser, data, size);
}

static tld_status note_sequence(void *encoding, const tld_packet *packet)
{
    *(unsigned *)encoding |= packet->has_sequence ? TLD_ENCODE_SEQUENCE : 0;
    return TLD_OK;
}

static void assert_second_to_fourth(const tld_profile *cut, const tld_profile *input)
{
    for (size_t i = 0; i < 3; i++) {
        const tld_inference *kept = tld_profile_inference(cut, i);
        ck_assert(kept && kept->finished);
        ck_assert_uint_eq(kept->span.start, tld_profile_inference(input, i + 1)->span.start);
        ck_assert_uint_eq(kept->span.duration, tld_profile_inference(input, i + 1)->span.duration);
    }
    ck_assert_ptr_null(tld_profile_inference(cut, 3));
}

START_TEST(keeps_the_encoding)
{
    char path[] = P_tmpdir "/tldecode-test-XXXXXX";
    write_variant(&variants[_i], path);
    struct cut cut = {.has_range = true, .range = {2, 4}};
    const struct request request = {NEED_PROFILE, .attach = cut_attach, .user = &cut};
    struct capture input;
    ASSERT_OK(capture_load(&input, path, &request));
    ck_assert_int_eq(unlink(path), 0);

    unsigned encoding = 0;
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    ASSERT_OK(tld_profile_attach(profile, parser));
    ASSERT_OK(tld_parser_on_packet(parser, note_sequence, &encoding));
    ASSERT_OK(cut_write(&cut, input.runs.at[0], feed, parser));
    ASSERT_OK(tld_parser_finish(parser));
    ASSERT_OK(tld_profile_finish(profile, 0));
    encoding |= tld_parser_stream(parser)->big_endian ? TLD_ENCODE_BIG_ENDIAN : 0;
    ck_assert_uint_eq(encoding, variants[_i].encoding);
    ck_assert_str_eq(cut.difference.message, "");
    assert_second_to_fourth(profile, input.runs.at[0]->profile);

    tld_parser_free(parser);
    tld_profile_free(profile);
    capture_free(&input);
    cut_free(&cut);
}
END_TEST

SUITE(cut)
{
    ADD_CASES(tests, keeps_the_encoding, variants);
}
