#include "graph/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "graph/populate.h"
#include "model/counters.h"

/* The samples of one uid, kept apart from the profile since their directory may come later. */
struct samples {
    uint16_t uid;
    uint64_t offset; /* of the first */
    tld_point_list points;
};

struct tld_reader {
    tld_graph graph;
    tld_counter_list counters;
    bool old_counters;
    TLD_ARRAY(struct samples) samples;
    tld_map samples_by_uid; /* the index plus one */
};

/* Leaves the reader empty but in place, since the parser still has its address. */
static void empty(struct tld_reader *reader)
{
    tld_graph_free(&reader->graph);
    tld_counter_list_free(&reader->counters);
    for (size_t i = 0; i < reader->samples.count; i++)
        free(reader->samples.at[i].points.at);
    free(reader->samples.at);
    tld_map_free(&reader->samples_by_uid);
    memset(reader, 0, sizeof *reader);
}

void tld_reader_free(struct tld_reader *reader)
{
    if (reader)
        empty(reader);
    free(reader);
}

static tld_status take_counters(void *user, const tld_counter_directory *directory)
{
    struct tld_reader *reader = user;
    reader->old_counters = directory->old_layout;
    return tld_counter_list_add(&reader->counters, directory);
}

static tld_status take_sample(void *user, const tld_sample *sample)
{
    struct tld_reader *reader = user;
    for (size_t i = 0; i < sample->value_count; i++) {
        const uint16_t uid = sample->values[i].uid;
        if (!tld_map_get(&reader->samples_by_uid, uid) &&
            !(TLD_APPEND(reader->samples,
                         (struct samples){uid, tld_parser_offset(reader->graph.parser)}) &&
              tld_map_put(&reader->samples_by_uid, uid, (uint32_t)reader->samples.count)))
            return TLD_E_MEMORY;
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
        return tld_profile_add_series(profile, name, NULL, false, id);
    }
    const tld_counter *counter = &record->counter;
    const bool per_core = counter->max_uid > counter->uid;
    (void)snprintf(name, sizeof name, "%.400s [core %d]", counter->name,
                   record->uid - counter->uid);
    return tld_profile_add_series(profile, per_core ? name : counter->name, counter->units,
                                  counter->counter_class == TLD_COUNTER_DELTA, id);
}

static tld_status place_samples(const struct tld_reader *reader, tld_profile *profile,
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

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    tld_profile *profile = user;
    struct tld_reader *reader = profile->reader;
    (void)stream;
    TLD_TRY(tld_place_graph(&reader->graph, profile));
    for (size_t i = 0; i < reader->samples.count; i++)
        TLD_TRY(place_samples(reader, profile, &reader->samples.at[i]));
    empty(reader);
    return TLD_OK;
}

/*
 * A profile is of one stream, so its callbacks must be gone before the next stream's first packet.
 */
static tld_status refuse_second_stream(void *user, const tld_packet *packet)
{
    (void)packet;
    return ((struct tld_reader *)user)->graph.parser ? TLD_OK : TLD_E_INVALID;
}

tld_status tld_profile_attach(tld_profile *profile, tld_parser *parser)
{
    if (profile->reader || profile->finished)
        return TLD_E_INVALID;
    struct tld_reader *reader = profile->reader = calloc(1, sizeof *reader);
    if (!reader)
        return TLD_E_MEMORY;
    TLD_TRY(tld_graph_attach(&reader->graph, parser));
    TLD_TRY(tld_parser_on_packet(parser, refuse_second_stream, reader));
    TLD_TRY(tld_parser_on_counter_directory(parser, take_counters, reader));
    TLD_TRY(tld_parser_on_sample(parser, take_sample, reader));
    return tld_parser_on_end(parser, take_end, profile);
}
