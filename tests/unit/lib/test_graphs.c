/* Every analysis copes with any graph in a well-framed stream. A case's number is its seed. */
#include "fixture.h"
#include "suites.h"

#include <string.h>

#include "check/audit.h"
#include "compare/verdict.h"
#include "export/exports.h"
#include "outline/outline.h"
#include "profile/store.h"

/* For a longer search, raise this through CPPFLAGS. */
#ifndef GRAPH_SEEDS
#define GRAPH_SEEDS 200
#endif

enum {
    MOST_STEPS = 120,
    ENTITIES = 24 /* few, so that cycles and reused GUIDs are common */
};

enum word {
    NAME,
    TYPE,
    BACKEND,
    CHILD,
    CONNECTION,
    EXECUTION_OF,
    NETWORK,
    LAYER,
    WORKLOAD,
    INFERENCE,
    EXECUTION,
    START,
    END,
    FIRST_OTHER
};

/* Arm NN's own GUIDs, which mean something even undeclared, and then some other labels. */
static const struct {
    tld_guid guid;
    const char *text;
} labels[] = {
    [NAME] = {10420554295983197538U, "name"},
    [TYPE] = {14196220359693045352U, "type"},
    [BACKEND] = {10874037804557439415U, "backendId"},
    [CHILD] = {18272465571891610131U, "child"},
    [CONNECTION] = {15733717748792475675U, "connection"},
    [EXECUTION_OF] = {9336796706855316644U, "execution_of"},
    [NETWORK] = {16862199137063532871U, "network"},
    [LAYER] = {14761340794127440397U, "layer"},
    [WORKLOAD] = {15704252740552608110U, "workload"},
    [INFERENCE] = {15026600058430441282U, "inference"},
    [EXECUTION] = {10172155312650606003U, "workload_execution"},
    [START] = {17170418158534996719U, "start_of_life"},
    [END] = {10812061579584851344U, "end_of_life"},
    {0x8000000000000100U, "CpuRef"},
    {0x8000000000000200U, "GpuAcc"},
    {0x8000000000000300U, "conv"},
    {UINT64_MAX, "<a \"b\"\\\n\xFF #1"},
    {3, ""},
};

typedef struct {
    uint64_t state;
    tld_encoder *encoder;
    tld_guid next;
    uint64_t clock;
    uint32_t calm; /* one choice in this many is arbitrary */
    bool old;
    tld_guid base; /* of the latest workloads, inferences, executions and regions */
} generator;

/* Check logs each assertion that passes, which is too slow to do for every message. */
static void must(tld_status status)
{
    if (status != TLD_OK)
        ck_abort_msg("%s", tld_status_text(status));
}

/* The upper half of a linear congruential generator: the same on every C library. */
static uint32_t below(generator *g, size_t limit)
{
    g->state = g->state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((g->state >> 32) % limit);
}

/* Usually `guid`, and otherwise any GUID at all. */
static tld_guid mostly(generator *g, tld_guid guid)
{
    if (below(g, g->calm))
        return guid;
    return below(g, 2) ? labels[below(g, COUNT(labels))].guid : below(g, (size_t)g->next + 50);
}

/* An entity's GUID mostly says which of the five types it has; the sixth is a region. */
static tld_guid entity_of(generator *g, unsigned type)
{
    const unsigned first = below(g, 8) ? type - NETWORK : below(g, 6);
    const tld_guid base = g->base && first + NETWORK >= WORKLOAD && below(g, 4) ? g->base : 0;
    return mostly(g, base + first + 6 * (tld_guid)below(g, ENTITIES / 6));
}

static tld_guid relate(generator *g, uint32_t type, tld_guid head, tld_guid tail, enum word word)
{
    tld_relationship relationship = {below(g, g->calm) ? type : below(g, 5), 0, head, tail};
    relationship.guid = mostly(g, g->next++);
    relationship.attribute = g->old ? 0 : mostly(g, labels[word].guid);
    relationship.has_attribute = !g->old;
    must(tld_encode_relationship(g->encoder, &relationship));
    return relationship.guid;
}

static void add_property(generator *g, tld_guid entity, enum word key, size_t value)
{
    const tld_guid first =
        relate(g, TLD_RELATIONSHIP_LABEL, entity, mostly(g, labels[value].guid), key);
    if (g->old)
        relate(g, TLD_RELATIONSHIP_LABEL, first, mostly(g, labels[key].guid), key);
}

static void add_event(generator *g, tld_guid entity, enum word edge)
{
    static const uint64_t extremes[] = {0, 1, INT64_MAX, UINT64_MAX - 1, UINT64_MAX};
    g->clock += below(g, 100000);
    tld_event event = {below(g, g->calm) ? g->clock : extremes[below(g, COUNT(extremes))]};
    event.thread_id = below(g, 3);
    event.guid = mostly(g, g->next++);
    must(tld_encode_event(g->encoder, &event));
    relate(g, TLD_RELATIONSHIP_EXECUTION, entity, mostly(g, event.guid), edge);
    if (g->old)
        relate(g, TLD_RELATIONSHIP_DATA, event.guid, mostly(g, labels[edge].guid), edge);
}

static void add_label(generator *g)
{
    const size_t which = below(g, COUNT(labels));
    tld_event_class event_class = {mostly(g, labels[START + below(g, 2)].guid), 0, !g->old};
    event_class.name_guid = g->old ? 0 : mostly(g, event_class.guid);
    if (below(g, 4) == 0) {
        must(tld_encode_event_class(g->encoder, &event_class));
        return;
    }
    const tld_label label = {mostly(g, labels[which].guid), labels[which].text,
                             strlen(labels[which].text)};
    must(tld_encode_label(g->encoder, &label));
}

/* Gives the GUID of one of the five types the text of another. */
static void relabel(generator *g)
{
    const char *text = labels[NETWORK + below(g, 5)].text;
    const tld_label label = {labels[NETWORK + below(g, 5)].guid, text, strlen(text)};
    must(tld_encode_label(g->encoder, &label));
}

static void add_entity(generator *g)
{
    static const enum word parents[] = {NETWORK, NETWORK, LAYER, NETWORK, INFERENCE};
    const unsigned type = NETWORK + below(g, 6);
    const bool is_region = type > EXECUTION;
    const tld_guid guid = entity_of(g, type);
    must(tld_encode_entity(g->encoder, &(tld_entity){mostly(g, guid)}));
    if (!is_region)
        add_property(g, guid, TYPE, type);
    if (is_region || below(g, 2))
        add_property(g, guid, below(g, 2) ? NAME : BACKEND,
                     FIRST_OTHER + below(g, COUNT(labels) - FIRST_OTHER));
    relate(g, TLD_RELATIONSHIP_RETENTION,
           entity_of(g, is_region ? NETWORK + below(g, 6) : parents[type - NETWORK]), guid, CHILD);
    if (type == LAYER)
        relate(g, TLD_RELATIONSHIP_RETENTION, entity_of(g, LAYER), guid, CONNECTION);
    if (type < INFERENCE)
        return;
    relate(g, TLD_RELATIONSHIP_RETENTION, entity_of(g, type == INFERENCE ? NETWORK : WORKLOAD),
           guid, EXECUTION_OF);
    add_event(g, guid, START);
    add_event(g, guid, END);
}

/* Each round after the first has a packet and some entities of its own. */
static bytes generate(uint64_t seed, int rounds)
{
    bytes stream = assemble(METADATA, false);
    generator g = {.state = seed * 0x9E3779B97F4A7C15U, tld_encoder_new(0), ENTITIES};
    g.old = below(&g, 3) == 0;
    g.calm = 2U << below(&g, 7);
    ASSERT_OK(
        tld_encode_directory(g.encoder, g.old ? tld_old_directory() : tld_standard_directory()));
    for (uint32_t steps = below(&g, MOST_STEPS); steps > 0; steps--)
        (below(&g, 4) ? add_entity : add_label)(&g);
    for (int round = 1; round < rounds; round++) {
        drain(g.encoder, &stream);
        g.base = g.next;
        g.next += ENTITIES;
        for (uint32_t steps = below(&g, ENTITIES); steps > 0; steps--)
            (below(&g, 16) ? add_entity : add_label)(&g);
    }
    for (uint32_t steps = below(&g, 8); steps > 0; steps--)
        relabel(&g);

    drain(g.encoder, &stream);
    tld_encoder_free(g.encoder);
    return stream;
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    bytes_printf(user, "%s: %s\n", problem->rule, problem->message);
    return TLD_OK;
}

static tld_status take_change(void *user, const struct change *change)
{
    bytes_printf(user, "%s\n", change->message);
    return TLD_OK;
}

/* `with_others` puts the names and the audit on the same parser. */
static tld_profile *analyse(uint64_t seed, bool with_others)
{
    bytes text = {0};
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    tld_names *names = tld_names_new();
    struct audit *audit = audit_new((tld_problem_sink){take_problem, &text}, NULL);
    if (with_others) {
        ASSERT_OK(audit_attach(audit, parser));
        ASSERT_OK(tld_names_attach(names, parser));
    }
    ASSERT_OK(tld_profile_attach(profile, parser));
    consume(parser, generate(seed, 1));
    ASSERT_OK(tld_profile_finish(profile, seed % 2));

    for (tld_guid guid = 0; guid < 2 * (tld_guid)MOST_STEPS; guid++) {
        const char *name = tld_names_describe(names, guid);
        bytes_printf(&text, "%s", name ? name : "");
    }
    audit_free(audit);
    tld_names_free(names);
    bytes_free(&text);
    return profile;
}

static void write_documents(tld_profile *profile)
{
    static write_fn *const writers[] = {write_chrome, write_dot, write_html};
    static tld_writer out;
    const struct run run = {&(struct capture){"made up"}, .profile = profile};
    bytes text = {0};
    tld_writer_init(&out, collect, &text);
    for (size_t i = 0; i < COUNT(writers); i++)
        ASSERT_OK(writers[i](&out, &(struct results){&run}));
    ASSERT_OK(write_outline(&out, profile));
    ASSERT_OK(tld_writer_flush(&out));
    bytes_free(&text);
}

/* Fails if a span names a layer or an inference that is not there, or is another network's. */
static tld_status check_spans(void *user, const tld_profile *profile)
{
    (void)user;
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        if (span->layer != TLD_NONE && (span->layer >= profile->layers.count ||
                                        profile->layers.at[span->layer].network != span->network))
            return TLD_E_INVALID;
        if (span->inference != TLD_NONE &&
            (span->inference >= profile->inferences.count ||
             profile->inferences.at[span->inference].span.network != span->network))
            return TLD_E_INVALID;
    }
    return TLD_OK;
}

START_TEST(any_graph_can_be_exported)
{
    tld_profile *profile = analyse((uint64_t)_i, _i % 4 < 2);
    ASSERT_OK(check_spans(NULL, profile));
    write_documents(profile);
    tld_profile_free(profile);
}
END_TEST

static void take_in_instalments(const bytes *stream, enum tld_keeping keeps, unsigned seed)
{
    const size_t step = 700;
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    struct audit *audit = audit_new((tld_problem_sink){0}, profile);
    profile->keeps = keeps;
    profile->instalment = 1 + seed / 2 % 16;
    profile->watcher = (tld_watcher){check_spans};
    must(tld_profile_attach(profile, parser));
    must(audit_attach(audit, parser));
    for (size_t at = 0; at < stream->size; at += step) {
        must(tld_parser_feed(parser, stream->data + at, TLD_MIN(step, stream->size - at)));
        must(seed % 2 ? tld_profile_catch_up(profile) : TLD_OK);
        (void)audit_missing_so_far(audit);
    }
    must(tld_parser_finish(parser));
    must(tld_profile_finish(profile, 0));
    ASSERT_OK(check_spans(NULL, profile));
    if (keeps == TLD_KEEP_SPANS)
        write_documents(profile);
    tld_parser_free(parser);
    audit_free(audit);
    tld_profile_free(profile);
}

START_TEST(any_graph_can_be_taken_in_instalments)
{
    bytes stream = generate((uint64_t)_i, 20);
    for (enum tld_keeping keeps = TLD_KEEP_SPANS; keeps <= TLD_KEEP_NOTHING; keeps++)
        take_in_instalments(&stream, keeps, (unsigned)_i);
    bytes_free(&stream);
}
END_TEST

/* Returns the changes in structure, a line each. */
static bytes compare(uint64_t base, uint64_t newer)
{
    struct run_times runs[3];
    const size_t count = 2 + newer % 2;
    struct diff diff = {{{runs, 1}, {runs + 1, count - 1}}};
    bytes changes = {0};
    for (size_t i = 0; i < count; i++)
        ASSERT_OK(run_times_measure(&runs[i], analyse(i ? newer : base, true), base % 3));
    ASSERT_OK(diff_conclude(&diff, 0.15));
    ASSERT_OK(list_changes(&diff.comparison.match, take_change, &changes));
    diff_free(&diff);
    for (size_t i = 0; i < count; i++)
        run_times_free(&runs[i]);
    return changes;
}

START_TEST(any_graph_can_be_compared_and_matches_itself)
{
    bytes changes = compare((uint64_t)_i, (uint64_t)_i);
    ck_assert_str_eq(bytes_text(&changes), "");
    changes = compare((uint64_t)_i, (uint64_t)_i + 1);
    bytes_free(&changes);
}
END_TEST

SUITE(graphs)
{
    tcase_add_loop_test(tests, any_graph_can_be_exported, 0, GRAPH_SEEDS);
    tcase_add_loop_test(tests, any_graph_can_be_taken_in_instalments, 0, GRAPH_SEEDS);
    tcase_add_loop_test(tests, any_graph_can_be_compared_and_matches_itself, 0, GRAPH_SEEDS);
}
