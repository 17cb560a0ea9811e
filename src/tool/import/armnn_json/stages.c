#include "import/armnn_json/stages.h"

#include <string.h>

#include "base/text.h"
#include "import/armnn_json/runs.h"
#include "profile/store.h"

struct reader {
    tld_profile *profile;
    tld_id network;
    tld_id first_inference;
    size_t inferences;
    tld_map by_name; /* a stage's id plus one */
    tld_arena labels;
    struct runs runs;
};

/* Where an event stands. */
struct place {
    const char *parent;
    enum tld_phase phase;
    bool is_shifted; /* its values after the first belong to some other event, if it has any */
};

/* Events with one label and one parent are runs of one stage. */
static tld_status find_stage(struct reader *reader, const char *name, struct place place,
                             tld_id *id)
{
    tld_profile *profile = reader->profile;
    const uint64_t seed = tld_mix(tld_name_key(profile->seed, place.parent ? place.parent : ""));
    uint64_t key = tld_name_key(seed, name);
    for (; (*id = tld_map_get(&reader->by_name, key) - 1) != TLD_NONE; key++) {
        const tld_stage *stage = &profile->stages.at[*id];
        if (stage->phase == place.phase && strcmp(stage->name, name) == 0 &&
            tld_same_text(stage->parent, place.parent))
            return TLD_OK;
    }
    const tld_stage stage = {reader->network, place.phase,
                             tld_arena_string(&profile->storage, name), place.parent};
    *id = (tld_id)profile->stages.count;
    return stage.name && TLD_APPEND(profile->stages, stage) &&
                   tld_map_put(&reader->by_name, key, *id + 1)
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status add_run(const struct reader *reader, tld_stage_run run)
{
    return TLD_APPEND(reader->profile->stage_runs, run) ? TLD_OK : TLD_E_MEMORY;
}

/* The inference that was running at `start`, or TLD_NONE. */
static tld_id inference_at(const struct reader *reader, uint64_t start)
{
    const size_t from = reader->first_inference;
    const tld_inference *inferences = reader->profile->inferences.at;
    size_t low = from;
    for (size_t high = from + reader->inferences; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (inferences[middle].span.start <= start)
            low = middle + 1;
        else
            high = middle;
    }
    const tld_span *span = low > from ? &inferences[low - 1].span : NULL;
    return span && start - span->start <= span->duration ? span->inference : TLD_NONE;
}

/* Position gives the inference. In an array of another length it cannot, but a start time can. */
static tld_id inference_of(const struct reader *reader, size_t index)
{
    if (reader->inferences > 0 && (index == 0 || reader->runs.count == reader->inferences))
        return reader->first_inference + (tld_id)index;
    return inference_at(reader, reader->runs.wall[WALL_START]);
}

/* Adds an event's values from `first` up to `end`, less any that its inference has no room for. */
static tld_status add_runs(struct reader *reader, tld_id stage, json_object *event, size_t first,
                           size_t end)
{
    const tld_profile *profile = reader->profile;
    const bool in_inference = profile->stages.at[stage].phase != TLD_PREPARING;
    TLD_TRY(json_open_runs(&reader->runs, event));
    for (size_t i = first; i < TLD_MIN(end, reader->runs.count); i++) {
        TLD_TRY(json_read_run(&reader->runs, i));
        const tld_stage_run run = {stage, in_inference ? inference_of(reader, i) : TLD_NONE,
                                   reader->runs.wall[WALL_TIME]};
        const bool fits = run.inference == TLD_NONE ||
                          run.duration <= profile->inferences.at[run.inference].span.duration;
        if (run.duration != NO_TIME && fits)
            TLD_TRY(add_run(reader, run));
    }
    return TLD_OK;
}

static tld_status add_events(struct reader *reader, json_object *parent, struct place place);

/* `later` holds the event's runs after the first, or is NULL for none. */
static tld_status add_event(struct reader *reader, const char *name, json_object *event,
                            json_object *later, struct place place)
{
    tld_id stage;
    TLD_TRY(find_stage(reader, name, place, &stage));
    place.is_shifted |= later != event;
    TLD_TRY(add_runs(reader, stage, event, 0, place.is_shifted ? 1 : SIZE_MAX));
    if (later && later != event)
        TLD_TRY(add_runs(reader, stage, later, 1, SIZE_MAX));
    place.parent = reader->profile->stages.at[stage].name;
    return add_events(reader, event, place);
}

static tld_status add_labelled(struct reader *reader, const char *key, json_object *event,
                               json_object *later, struct place place)
{
    if (json_wall_values(event, WALL_TIME).count == 0)
        return TLD_OK;
    const char *label = tld_arena_copy(&reader->labels, key, json_label_length(key));
    return label ? add_event(reader, label, event, later, place) : TLD_E_MEMORY;
}

static tld_status add_events(struct reader *reader, json_object *parent, struct place place)
{
    struct json_member member;
    for (json_members(&member, parent); json_next_member(&member);)
        TLD_TRY(add_labelled(reader, member.key, member.value, member.value, place));
    return TLD_OK;
}

/* A step whose event the profile lacks may have its `time` from the log. */
static tld_status add_preparation(struct reader *reader, const char *name, json_object *event,
                                  uint64_t time)
{
    const struct place top = {.phase = TLD_PREPARING};
    if (json_first_wall_time(event) > 0)
        return add_event(reader, name, event, event, top);
    if (time == 0)
        return TLD_OK;
    tld_stage_run run = {.inference = TLD_NONE, .duration = time};
    TLD_TRY(find_stage(reader, name, top, &run.stage));
    return add_run(reader, run);
}

static bool holds_workloads(json_object *event)
{
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);)
        if (json_is_workload(member.key) || holds_workloads(member.value))
            return true;
    return false;
}

static const struct place between_layers = {"inference", TLD_BETWEEN_LAYERS};

/* Adds the events that do not stand among workloads. What only holds the workloads is no stage. */
static tld_status add_surroundings(struct reader *reader, json_object *parent)
{
    if (json_has_member(parent, json_is_workload))
        return TLD_OK;
    struct json_member member;
    for (json_members(&member, parent); json_next_member(&member);)
        TLD_TRY(json_is_labelled(member.key, "Execute") || holds_workloads(member.value)
                    ? add_surroundings(reader, member.value)
                    : add_labelled(reader, member.key, member.value, member.value, between_layers));
    return TLD_OK;
}

static tld_status add_all(struct reader *reader, const struct json_network *network,
                          const struct workloads *workloads)
{
    tld_profile *profile = reader->profile;
    TLD_TRY(add_preparation(reader, "optimize", network->optimizing, network->optimize_time));
    TLD_TRY(add_preparation(reader, "load", network->loading, network->load_time));
    TLD_TRY(add_surroundings(reader, network->inferences));
    for (size_t i = 0; i < workloads->others.count; i++) {
        const struct workload *other = &workloads->others.at[i];
        if (!holds_workloads(other->event))
            TLD_TRY(add_labelled(reader, other->key, other->event, other->later, between_layers));
    }
    for (size_t i = 0; i < workloads->list.count; i++) {
        const struct workload *workload = &workloads->list.at[i];
        const struct place within = {tld_arena_string(&profile->storage, workload->name.layer),
                                     TLD_WITHIN_LAYER, workload->later != workload->event};
        TLD_TRY(within.parent ? add_events(reader, workload->event, within) : TLD_E_MEMORY);
    }
    return TLD_OK;
}

tld_status json_add_stages(tld_profile *profile, const struct json_network *network,
                           const struct workloads *workloads)
{
    struct reader reader = {profile, (tld_id)profile->networks.count - 1};
    reader.inferences = profile->networks.at[reader.network].inference_count;
    reader.first_inference = (tld_id)(profile->inferences.count - reader.inferences);
    const tld_status status = add_all(&reader, network, workloads);
    tld_map_free(&reader.by_name);
    tld_arena_free(&reader.labels);
    json_free_runs(&reader.runs);
    return status;
}
