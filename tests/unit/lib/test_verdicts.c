/* What is concluded from a real, sound, synchronous run after it is damaged in every possible
 * place. */
#include "fixture.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "check/audit.h"

enum {
    HEADER_SIZE = 8,
    GUID_SIZE = 8
};

static const char *const sound_runs[] = {
    "armnn-20.02/tiny",
    "armnn-20.05/convnet",
    "armnn-20.08/convnet",
    "armnn-20.08/two-threads",
    "armnn-23.08/x86-64/import",
    "armnn-23.08/x86-64/blazeface",
    "armnn-23.08/x86-64/two-parallel",
};

struct outcome {
    tld_profile *profile;
    bytes rules; /* of all its problems, each followed by a space */
};

static tld_status note_rule(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s ", problem->rule);
    return TLD_OK;
}

/* Of the stream without its bytes from `first` up to `end`. */
static struct outcome conclude(const bytes *stream, size_t first, size_t end)
{
    struct outcome outcome = {tld_profile_new()};
    tld_parser *parser = tld_parser_new();
    struct audit *audit = audit_new((tld_problem_sink){note_rule, &outcome.rules}, outcome.profile);
    ASSERT_OK(tld_profile_attach(outcome.profile, parser));
    ASSERT_OK(audit_attach(audit, parser));
    bytes rest = {0};
    bytes_add(&rest, stream->data, first);
    bytes_add(&rest, stream->data + end, stream->size - end);
    consume(parser, rest);
    ASSERT_OK(tld_profile_finish(outcome.profile, 0));
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(outcome.profile, i)); i++)
        (void)note_rule(&outcome.rules, problem);
    audit_free(audit);
    return outcome;
}

static bool breaks(const struct outcome *outcome, const char *rule)
{
    return strstr(bytes_text(&outcome->rules), rule) != NULL;
}

static void outcome_free(struct outcome *outcome)
{
    tld_profile_free(outcome->profile);
    bytes_free(&outcome->rules);
}

static uint32_t word_at(const bytes *stream, size_t offset)
{
    const uint8_t *at = (const uint8_t *)stream->data + offset;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static size_t end_of_packet(const bytes *stream, size_t offset)
{
    return offset + HEADER_SIZE + word_at(stream, offset + 4);
}

static bool holds_messages(const bytes *stream, size_t offset)
{
    return word_at(stream, offset) == 0x04010000;
}

/* Each inference that is still called finished has the figures that it had in the whole run. */
static void assert_nothing_false(const struct outcome *damaged, const tld_profile *whole,
                                 size_t offset)
{
    ck_assert_msg(!breaks(damaged, "asynchronous") && !breaks(damaged, "failed-inference"),
                  "at offset %zu: %s", offset, bytes_text(&damaged->rules));
    const tld_inference *ours;
    const tld_inference *theirs;
    for (size_t i = 0; (ours = tld_profile_inference(damaged->profile, i)); i++)
        for (size_t j = 0; ours->finished && (theirs = tld_profile_inference(whole, j)); j++)
            if (ours->span.guid == theirs->span.guid &&
                (ours->span.duration != theirs->span.duration ||
                 ours->overhead != theirs->overhead))
                ck_abort_msg("at offset %zu: inference %zu has false figures", offset, j);
}

START_TEST(a_lost_packet_or_a_cut_gives_no_false_figure)
{
    bytes stream = read_capture(sound_runs[_i], ".bin");
    struct outcome whole = conclude(&stream, 0, 0);
    ck_assert_str_eq(bytes_text(&whole.rules), "");
    for (size_t at = 0; at < stream.size; at = end_of_packet(&stream, at)) {
        const size_t ends[] = {end_of_packet(&stream, at), stream.size};
        for (size_t i = 0; holds_messages(&stream, at) && i < COUNT(ends); i++) {
            struct outcome damaged = conclude(&stream, at, ends[i]);
            assert_nothing_false(&damaged, whole.profile, at);
            outcome_free(&damaged);
        }
    }
    outcome_free(&whole);
    bytes_free(&stream);
}
END_TEST

/* Each with the number of its network's layers. */
static const struct {
    const char *name;
    size_t layers;
} descriptions[] = {
    {"armnn-23.08/x86-64/convnet", 25},
    {"armnn-23.08/x86-64/blazeface", 163},
    {"armnn-23.08/x86-64/late", 25},
};

START_TEST(a_description_that_is_cut_is_half_declared)
{
    bytes stream = read_capture(descriptions[_i].name, ".bin");
    size_t cuts = 0;
    for (size_t at = end_of_packet(&stream, 0); at < stream.size; at = end_of_packet(&stream, at)) {
        if (!holds_messages(&stream, at))
            continue;
        struct outcome cut = conclude(&stream, at, stream.size);
        const tld_network *network = tld_profile_network(cut.profile, 0);
        const bool lacks_layers = network && network->layer_count < descriptions[_i].layers;
        ck_assert_msg(breaks(&cut, "half-declared-network") == lacks_layers, "at offset %zu", at);
        cuts += lacks_layers;
        outcome_free(&cut);
    }
    ck_assert_uint_gt(cuts, 0);
    bytes_free(&stream);
}
END_TEST

struct guid_places {
    const tld_parser *parser;
    TLD_ARRAY(size_t) offsets;
};

static tld_status note_entity(void *user, const tld_entity *entity)
{
    struct guid_places *places = user;
    (void)entity;
    const size_t offset = (size_t)tld_parser_offset(places->parser) + sizeof(uint32_t);
    return TLD_APPEND(places->offsets, offset) ? TLD_OK : TLD_E_MEMORY;
}

START_TEST(a_changed_guid_is_noticed_and_is_no_loss)
{
    bytes stream = read_capture("armnn-20.08/tiny", ".bin");
    tld_parser *parser = tld_parser_new();
    struct guid_places places = {parser};
    ASSERT_OK(tld_parser_on_entity(parser, note_entity, &places));
    consume(parser, read_capture("armnn-20.08/tiny", ".bin"));
    ck_assert_uint_gt(places.offsets.count, 0);
    for (size_t i = 0; i < places.offsets.count * GUID_SIZE; i++) {
        const size_t offset = places.offsets.at[i / GUID_SIZE] + i % GUID_SIZE;
        stream.data[offset] ^= 0x40;
        struct outcome changed = conclude(&stream, 0, 0);
        ck_assert_msg(changed.rules.size > 0 && !breaks(&changed, "lost-packets"),
                      "at offset %zu: %s", offset, bytes_text(&changed.rules));
        outcome_free(&changed);
        stream.data[offset] ^= 0x40;
    }
    free(places.offsets.at);
    bytes_free(&stream);
}
END_TEST

SUITE(verdicts)
{
    ADD_CASES(tests, a_lost_packet_or_a_cut_gives_no_false_figure, sound_runs);
    ADD_CASES(tests, a_description_that_is_cut_is_half_declared, descriptions);
    tcase_add_test(tests, a_changed_guid_is_noticed_and_is_no_loss);
}
