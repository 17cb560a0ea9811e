/* Counting inferences as they arrive, in memory that does not grow with them. */
#include "fixture.h"
#include "record/watch.h"
#include "suites.h"

/* Arm NN's own GUIDs. */
#define TYPE UINT64_C(14196220359693045352)
#define INFERENCE UINT64_C(15026600058430441282)
#define END_OF_LIFE UINT64_C(10812061579584851344)

static tld_parser *parser;
static tld_encoder *encoder;

static void relate(tld_relationship relationship)
{
    size_t size;
    ASSERT_OK(tld_encode_relationship(encoder, &relationship));
    const uint8_t *data = tld_encoder_take(encoder, &size);
    ASSERT_OK(tld_parser_feed(parser, data, size));
}

static void start(tld_guid inference)
{
    relate((tld_relationship){TLD_RELATIONSHIP_LABEL, 0, inference, INFERENCE, TYPE, true});
}

static void end(tld_guid inference)
{
    relate((tld_relationship){TLD_RELATIONSHIP_EXECUTION, 0, inference, 0, END_OF_LIFE, true});
}

START_TEST(a_long_inference_is_remembered_among_many_short_ones)
{
    enum {
        MANY = 40000
    };
    struct watch watch = {0};
    parser = tld_parser_new();
    encoder = tld_encoder_new(0);
    ASSERT_OK(watch_attach(&watch, parser));
    ASSERT_OK(tld_encode_metadata(encoder, &(tld_metadata){.pid = 77}));
    ASSERT_OK(tld_encode_directory(encoder, tld_standard_directory()));
    start(1);
    for (tld_guid guid = 2; guid <= MANY; guid++) {
        start(guid);
        end(guid);
    }
    ck_assert_uint_eq(watch.finished, MANY - 1);
    end(1);
    ck_assert(watch.started == MANY && watch.finished == MANY);
    ck_assert_uint_lt(watch.inferences.count, MANY / 2);
    watch_free(&watch);
    tld_parser_free(parser);
    tld_encoder_free(encoder);
}

SUITE(watch)
{
    tcase_add_test(tests, a_long_inference_is_remembered_among_many_short_ones);
}
