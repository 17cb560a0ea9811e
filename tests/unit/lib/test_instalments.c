/* A stream that is taken in small instalments gives the profile that it gives when taken whole. */
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "profile/store.h"
#include "suites.h"

#define ALL_AT_ONCE (SIZE_MAX / 1024)

static const char *or_none(const char *text)
{
    return text ? text : "-";
}

static void put_layers(bytes *text, const tld_profile *profile, const tld_network *network)
{
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = tld_profile_layer(profile, network->layers[i]);
        bytes_printf(text, "layer %s %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                     layer->label, or_none(layer->backend), or_none(layer->op_type),
                     layer->time.count, layer->time.total, layer->time.median, layer->p99);
    }
}

static void put_inferences(bytes *text, const tld_profile *profile, const tld_network *network)
{
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *it = tld_profile_inference(profile, network->inferences[i]);
        bytes_printf(text, "inference %" PRIu64 " %" PRIu64 " %" PRIu64 " %d%d%d\n", it->span.guid,
                     it->span.duration, it->overhead, it->finished, it->failed, it->asynchronous);
    }
}

static bytes describe(const tld_profile *profile)
{
    bytes text = {0};
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        bytes_printf(&text, "network %u %zu %" PRIu64 " %" PRIu64 " %s\n", network->number,
                     network->connection_count, network->unattributed, network->unfinished_spans,
                     or_none(network->unattributed_reason));
        put_layers(&text, profile, network);
        put_inferences(&text, profile, network);
    }
    const tld_inference *inference;
    for (size_t i = 0; (inference = tld_profile_inference(profile, i)); i++)
        bytes_printf(&text, "then %" PRIu64 "\n", inference->span.guid);
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(profile, i)); i++)
        bytes_printf(&text, "%" PRIu64 " %s\n", problem->offset, problem->message);
    return text;
}

static tld_status stop(void *user, const tld_stream_info *stream)
{
    (void)user;
    (void)stream;
    return TLD_STOP;
}

static tld_profile *start(tld_parser *parser, size_t instalment, enum tld_keeping keeps)
{
    tld_profile *profile = tld_profile_new();
    profile->instalment = instalment;
    profile->keeps = keeps;
    ASSERT_OK(tld_profile_attach(profile, parser));
    ASSERT_OK(tld_parser_on_next_stream(parser, stop, NULL));
    return profile;
}

/* Counts in `*retired` the inferences that reached the profile before the stream ended. */
static bytes read_in(const bytes *stream, size_t instalment, enum tld_keeping keeps,
                     size_t *retired)
{
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = start(parser, instalment, keeps);
    (void)tld_parser_feed(parser, stream->data, stream->size);
    *retired += profile->inferences.count;
    (void)tld_parser_finish(parser);
    ASSERT_OK(tld_profile_finish(profile, 1));
    const bytes text = describe(profile);
    tld_profile_free(profile);
    tld_parser_free(parser);
    return text;
}

static size_t compare(const char *name, const bytes *stream, size_t instalment)
{
    size_t unused = 0;
    size_t retired = 0;
    bytes whole = read_in(stream, ALL_AT_ONCE, TLD_KEEP_SPANS, &unused);
    for (enum tld_keeping keeps = TLD_KEEP_SPANS; keeps <= TLD_KEEP_DURATIONS; keeps++) {
        bytes parted = read_in(stream, instalment, keeps, &retired);
        assert_same_bytes(name, &parted, &whole);
        bytes_free(&parted);
    }
    bytes_free(&whole);
    return retired;
}

static const size_t instalments[] = {16, 40, 100};

/* 20.02 reorders packets by more than so small an instalment allows for. */
START_TEST(every_capture_reads_the_same)
{
    glob_t found;
    size_t retired = 0;
    ck_assert_int_eq(glob(CAPTURES "/*/*.bin", 0, NULL, &found), 0);
    ck_assert_int_eq(glob(CAPTURES "/*/*/*.bin", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + sizeof CAPTURES;
        bytes stream = read_capture(name, "");
        retired += compare(name, &stream, instalments[_i] * (strstr(name, "20.02") ? 6 : 1));
        bytes_free(&stream);
    }
    globfree(&found);
    ck_assert_uint_gt(retired, 500);
}

struct seen {
    size_t inferences, spans, most_at_once;
};

static tld_status count(void *user, const tld_profile *profile)
{
    struct seen *seen = user;
    for (size_t i = 0; i < profile->inferences.count; i++)
        seen->inferences += tld_inference_counts(&profile->inferences.at[i]);
    for (size_t i = 0; i < profile->spans.count; i++)
        seen->spans += profile->spans.at[i].layer != TLD_NONE;
    seen->most_at_once = TLD_MAX(seen->most_at_once, profile->inferences.count);
    return TLD_OK;
}

static const char *const watched[] = {"armnn-20.05/convnet", "armnn-20.08/convnet",
                                      "armnn-20.08/two-threads", "armnn-20.08/activated-late",
                                      "armnn-23.08/x86-64/convnet"};

START_TEST(a_watcher_sees_each_inference_once_and_at_once)
{
    bytes stream = read_capture(watched[_i], ".bin");
    struct seen whole = {0};
    struct seen live = {0};
    for (struct seen *seen = &whole; seen; seen = seen == &whole ? &live : NULL) {
        tld_parser *parser = tld_parser_new();
        tld_profile *profile = start(parser, ALL_AT_ONCE, TLD_KEEP_NOTHING);
        profile->watcher = (tld_watcher){count, seen};
        for (size_t at = 0; at < stream.size; at += 500) {
            ASSERT_OK(tld_parser_feed(parser, stream.data + at, TLD_MIN(stream.size - at, 500)));
            ASSERT_OK(seen == &live ? tld_profile_catch_up(profile) : TLD_OK);
        }
        ck_assert_uint_eq(seen->inferences, seen == &live ? whole.inferences : 0);
        ASSERT_OK(tld_parser_finish(parser));
        ASSERT_OK(tld_profile_finish(profile, 0));
        ck_assert_ptr_null(tld_profile_problem(profile, 0));
        ck_assert_uint_eq(profile->finished_and_dropped + profile->inferences.count,
                          whole.inferences);
        tld_profile_free(profile);
        tld_parser_free(parser);
    }
    ck_assert_uint_gt(whole.inferences, 2);
    ck_assert_uint_eq(live.inferences, whole.inferences);
    ck_assert_uint_eq(live.spans, whole.spans);
    ck_assert_uint_le(live.most_at_once, 2);
    bytes_free(&stream);
}

/* Writes runs that no capture has, with Arm NN's well-known labels left undeclared. */
struct writer {
    tld_encoder *encoder;
    tld_guid next;
    uint64_t thread;
};

#define TYPE 14196220359693045352U
#define CHILD 18272465571891610131U
#define EXECUTION_OF 9336796706855316644U
#define NETWORK 16862199137063532871U
#define LAYER 14761340794127440397U
#define WORKLOAD 15704252740552608110U
#define INFERENCE 15026600058430441282U
#define EXECUTION 10172155312650606003U
#define START 17170418158534996719U
#define END 10812061579584851344U

/* Check logs each assertion that passes, which is too slow to do for every message. */
static void must(tld_status status)
{
    if (status != TLD_OK)
        ck_abort_msg("%s", tld_status_text(status));
}

static void relate(struct writer *writer, uint32_t type, tld_guid head, tld_guid tail, tld_guid key)
{
    const tld_relationship relationship = {type, writer->next++, head, tail, key, true};
    must(tld_encode_relationship(writer->encoder, &relationship));
}

static tld_guid declare(struct writer *writer, tld_guid type, tld_guid head, tld_guid role)
{
    const tld_guid guid = writer->next++;
    must(tld_encode_entity(writer->encoder, &(tld_entity){guid}));
    relate(writer, TLD_RELATIONSHIP_LABEL, guid, type, TYPE);
    if (role)
        relate(writer, TLD_RELATIONSHIP_RETENTION, head, guid, role);
    return guid;
}

/* The GUIDs serve as the clock. */
static void mark(struct writer *writer, tld_guid entity, tld_guid edge)
{
    const tld_guid guid = writer->next++;
    must(tld_encode_event(writer->encoder, &(tld_event){guid, writer->thread, guid}));
    relate(writer, TLD_RELATIONSHIP_EXECUTION, entity, guid, edge);
}

struct network {
    tld_guid guid, workload, output;
};

static struct network load(struct writer *writer)
{
    struct network network = {declare(writer, NETWORK, 0, 0)};
    network.workload =
        declare(writer, WORKLOAD, declare(writer, LAYER, network.guid, CHILD), CHILD);
    network.output = declare(writer, LAYER, network.guid, CHILD);
    return network;
}

struct inference {
    tld_guid guid, execution, output;
};

static tld_guid execute(struct writer *writer, tld_guid inference, tld_guid workload)
{
    const tld_guid execution = declare(writer, EXECUTION, inference, CHILD);
    relate(writer, TLD_RELATIONSHIP_RETENTION, workload, execution, EXECUTION_OF);
    mark(writer, execution, START);
    return execution;
}

static struct inference begin(struct writer *writer, struct network network)
{
    struct inference inference = {.output = declare(writer, WORKLOAD, network.output, CHILD)};
    inference.guid = declare(writer, INFERENCE, network.guid, EXECUTION_OF);
    mark(writer, inference.guid, START);
    inference.execution = execute(writer, inference.guid, network.workload);
    return inference;
}

static void finish(struct writer *writer, struct inference inference)
{
    mark(writer, inference.execution, END);
    mark(writer, execute(writer, inference.guid, inference.output), END);
    mark(writer, inference.guid, END);
}

static bytes write_stream(void (*run)(struct writer *writer, int count), int count)
{
    struct writer writer = {tld_encoder_new(0)};
    bytes stream = assemble(METADATA, false);
    must(tld_encode_directory(writer.encoder, tld_standard_directory()));
    run(&writer, count);
    drain(writer.encoder, &stream);
    tld_encoder_free(writer.encoder);
    return stream;
}

static void outlast(struct writer *writer, struct network slow, struct network quick, int count)
{
    const struct inference inference = begin(writer, slow);
    writer->thread++;
    for (int i = 0; i < count; i++)
        finish(writer, begin(writer, quick));
    writer->thread--;
    finish(writer, inference);
}

static void outlast_own_network(struct writer *writer, int count)
{
    const struct network network = load(writer);
    outlast(writer, network, network, count);
}

static void outlast_other_network(struct writer *writer, int count)
{
    const struct network slow = load(writer);
    outlast(writer, slow, load(writer), count);
}

/* Each leaves the workload of its output behind. */
static void fail_each_time(struct writer *writer, int count)
{
    const struct network network = load(writer);
    for (int i = 0; i < count; i++)
        mark(writer, begin(writer, network).guid, END);
}

static void (*const outlasting[])(struct writer *, int) = {outlast_own_network,
                                                           outlast_other_network};

START_TEST(a_slow_inference_keeps_its_place_and_is_waited_for)
{
    bytes stream = write_stream(outlasting[_i], 1000);
    (void)compare("slow", &stream, 100);

    struct seen seen = {0};
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = start(parser, 100, TLD_KEEP_NOTHING);
    profile->watcher = (tld_watcher){count, &seen};
    consume(parser, stream);
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_ptr_null(tld_profile_problem(profile, 0));
    ck_assert_uint_eq(seen.inferences, 1001);
    ck_assert_uint_lt(seen.most_at_once, 100);
    tld_profile_free(profile);
}

/* Instalments grow with what the graph carries over, so their size shows a leak. */
START_TEST(failed_inferences_do_not_pile_up)
{
    struct seen seen = {0};
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = start(parser, 100, TLD_KEEP_NOTHING);
    profile->watcher = (tld_watcher){count, &seen};
    consume(parser, write_stream(fail_each_time, 10000));
    ASSERT_OK(tld_profile_finish(profile, 0));
    ck_assert_uint_eq(tld_profile_network(profile, 0)->failed, 10000);
    ck_assert_ptr_null(tld_profile_problem(profile, 1));
    ck_assert_uint_lt(seen.most_at_once, 400);
    tld_profile_free(profile);
}

SUITE(instalments)
{
    ADD_CASES(tests, a_slow_inference_keeps_its_place_and_is_waited_for, outlasting);
    tcase_add_test(tests, failed_inferences_do_not_pile_up);
    ADD_CASES(tests, every_capture_reads_the_same, instalments);
    ADD_CASES(tests, a_watcher_sees_each_inference_once_and_at_once, watched);
}
