/* Fills a profile from a parser: tld_profile_attach(), and what it keeps until the stream ends. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graph/instalment.h"
#include "model/counters.h"
#include "profile/store.h"
#include "wire/hooks.h"

/* However small the instalments are, an inference of a few layers is given the time to end. */
#define FEWEST_WAITING 64

/* The samples of one uid, kept apart from the profile since their directory may come later. */
struct samples {
    uint16_t uid;
    uint64_t offset; /* of the first */
    tld_point_list points;
};

struct reader {
    tld_profile *profile;
    const tld_parser *parser;
    bool done;         /* the profile has been filled */
    tld_status status; /* of filling it */
    tld_graph graph;
    tld_filling filling;
    size_t carried; /* the graph's size after the last instalment */
    tld_counter_list counters;
    bool old_counters;
    TLD_ARRAY(struct samples) samples;
    tld_map samples_by_uid; /* the index plus one */
};

/* Frees what was read. The reader itself stays, since the parser still has its address. */
static void empty(struct reader *reader)
{
    tld_graph_free(&reader->graph);
    tld_filling_free(&reader->filling);
    tld_counter_list_free(&reader->counters);
    for (size_t i = 0; i < reader->samples.count; i++)
        free(reader->samples.at[i].points.at);
    free(reader->samples.at);
    tld_map_free(&reader->samples_by_uid);
    *reader = (struct reader){.done = true, .status = reader->status};
}

static void free_reader(void *reader)
{
    empty(reader);
    free(reader);
}

static tld_status take_counters(void *user, const tld_counter_directory *directory)
{
    struct reader *reader = user;
    reader->old_counters = directory->old_layout;
    return tld_counter_list_add(&reader->counters, directory);
}

static tld_status take_sample(void *user, const tld_sample *sample)
{
    struct reader *reader = user;
    for (size_t i = 0; i < sample->value_count; i++) {
        const uint16_t uid = sample->values[i].uid;
        if (!tld_map_get(&reader->samples_by_uid, uid) &&
            !(TLD_APPEND(reader->samples,
                         (struct samples){uid, tld_parser_offset(reader->parser)}) &&
              tld_map_put(&reader->samples_by_uid, uid, (uint32_t)reader->samples.count)))
            return TLD_E_MEMORY;
        if (reader->profile->keeps == TLD_KEEP_NOTHING)
            continue;
        tld_point_list *points =
            &reader->samples.at[tld_map_get(&reader->samples_by_uid, uid) - 1].points;
        if (!TLD_APPEND(*points, (tld_point){sample->timestamp, sample->values[i].value}))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static tld_status add_series(tld_profile *profile, const struct samples *samples,
                             const tld_counter_record *record, tld_id *id)
{
    char name[TLD_MESSAGE_SIZE];
    if (!record) {
        const tld_problem_sink sink = tld_problem_sink_of(profile);
        TLD_TRY(tld_report(&sink, TLD_RULE_UNDECLARED_COUNTER, samples->offset,
                           "counter %u has samples but is undeclared, so its directory was "
                           "probably lost; record from the start",
                           samples->uid));
        (void)snprintf(name, sizeof name, "counter %u", samples->uid);
        TLD_TRY(tld_profile_add_series(profile, name, NULL, false, id));
        profile->series.at[*id].multiplier = NAN;
        return TLD_OK;
    }
    const tld_counter *counter = &record->counter;
    const bool per_core = counter->max_uid > counter->uid;
    (void)snprintf(name, sizeof name, "%.400s [core %d]", counter->name,
                   record->uid - counter->uid);
    TLD_TRY(tld_profile_add_series(profile, per_core ? name : counter->name, counter->units,
                                   counter->counter_class == TLD_COUNTER_DELTA, id));
    profile->series.at[*id].multiplier = tld_multiplier_of(counter);
    return TLD_OK;
}

static tld_status add_samples(const struct reader *reader, tld_profile *profile,
                              const struct samples *samples)
{
    const tld_counter_record *record = tld_counter_list_find(&reader->counters, samples->uid);
    /* Up to 20.02, Arm NN's own counters are declared as deltas but sent as running totals. */
    const bool running =
        reader->old_counters && record && strcmp(record->category, "ArmNN_Runtime") == 0;
    tld_id id;
    TLD_TRY(add_series(profile, samples, record, &id));
    uint64_t reached = 0;
    for (size_t i = 0; i < samples->points.count; i++) {
        tld_point point = samples->points.at[i];
        if (running) {
            const uint64_t total = TLD_MAX(point.value, reached);
            point.value = total - reached;
            reached = total;
        }
        TLD_TRY(tld_profile_add_point(profile, id, point));
    }
    return TLD_OK;
}

static tld_status fill_profile(struct reader *reader)
{
    const tld_problem_sink sink = tld_problem_sink_of(reader->profile);
    reader->done = true;
    TLD_TRY(tld_symbols_report_conflicts(&reader->graph.resolver.symbols, &sink));
    TLD_TRY(tld_populate(&reader->filling, &reader->graph));
    for (size_t i = 0; i < reader->samples.count; i++)
        TLD_TRY(add_samples(reader, reader->profile, &reader->samples.at[i]));
    return TLD_OK;
}

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    struct reader *reader = user;
    (void)stream;
    if (reader->done)
        return TLD_E_INVALID;
    reader->status = fill_profile(reader);
    empty(reader);
    return reader->status;
}

/* If the stream has not ended, fills the profile with what has come, and says so. */
static tld_status flush(void *user)
{
    struct reader *reader = user;
    if (reader->done)
        return reader->status;
    const tld_problem_sink sink = tld_problem_sink_of(reader->profile);
    reader->graph.parser = NULL;
    TLD_TRY(tld_report(&sink, TLD_RULE_LOST_BYTES, TLD_NO_OFFSET,
                       "the stream was not read to its end, so the profile may be incomplete"));
    TLD_TRY(tld_resolver_flush(&reader->graph.resolver));
    return fill_profile(reader);
}

static tld_status retire_inferences(struct reader *reader, bool is_eager)
{
    const tld_profile *profile = reader->profile;
    const tld_retirement policy = {
        .margin = profile->instalment / 4,
        .most_waiting = TLD_MAX(profile->instalment * 2, FEWEST_WAITING),
        .is_eager = is_eager,
        .is_bounded = profile->keeps == TLD_KEEP_NOTHING,
    };
    reader->status = tld_retire_inferences(&reader->filling, &reader->graph, policy);
    reader->carried = tld_graph_size(&reader->graph);
    reader->done = reader->status != TLD_OK;
    return reader->status;
}

static tld_status catch_up(void *user)
{
    struct reader *reader = user;
    return reader->done ? reader->status : retire_inferences(reader, true);
}

/* A profile is filled once, from one stream, so a packet that comes later is the caller's error. */
static tld_status take_packet(void *user, const tld_packet *packet)
{
    struct reader *reader = user;
    (void)packet;
    if (reader->done)
        return TLD_E_INVALID;
    /* What is carried over is looked at again each time, so more of it makes instalments rarer. */
    const size_t due = 2 * reader->carried + reader->profile->instalment;
    return tld_graph_size(&reader->graph) < due ? TLD_OK : retire_inferences(reader, false);
}

static tld_status attach(struct reader *reader, tld_parser *parser)
{
    TLD_TRY(tld_graph_attach(&reader->graph, parser));
    TLD_TRY(tld_parser_on_packet(parser, take_packet, reader));
    TLD_TRY(tld_parser_on_counter_directory(parser, take_counters, reader));
    TLD_TRY(tld_parser_on_sample(parser, take_sample, reader));
    return tld_parser_on_end_profile(parser, take_end, reader);
}

tld_status tld_profile_attach(tld_profile *profile, tld_parser *parser)
{
    if (profile->source.user || profile->finished)
        return TLD_E_INVALID;
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return TLD_E_MEMORY;
    reader->profile = reader->filling.profile = profile;
    reader->parser = parser;
    profile->source = (tld_profile_source){reader, flush, free_reader, catch_up};
    reader->status = attach(reader, parser);
    reader->done = reader->status != TLD_OK;
    return reader->status;
}
