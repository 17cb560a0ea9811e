#include "import/armnn_json/network.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/number.h"
#include "base/text.h"
#include "import/armnn_json/graph.h"
#include "import/armnn_json/runs.h"
#include "import/armnn_json/stages.h"
#include "import/armnn_json/workloads.h"
#include "profile/operators.h"
#include "profile/stats.h"
#include "profile/store.h"

static uint64_t hash_label(const char *key, uint64_t hash)
{
    for (const char *end = key + json_label_length(key); key < end; key++)
        hash = tld_mix(hash ^ (unsigned char)*key);
    return hash;
}

static uint64_t hash_workloads(json_object *event, uint64_t hash)
{
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);)
        hash = json_is_workload(member.key) ? hash_label(member.key, hash)
                                            : hash_workloads(member.value, hash);
    return hash;
}

uint64_t json_network_identity(json_object *inferences, uint64_t seed)
{
    const uint64_t first = tld_mix(seed ^ time_at(json_wall_values(inferences, WALL_START), 0)) ^
                           time_at(json_wall_values(inferences, WALL_TIME), 0);
    return hash_workloads(inferences, tld_mix(first));
}

/* An inference, as a place for workloads. */
struct window {
    tld_id inference;
    uint64_t start;
    uint64_t duration;  /* or NO_TIME */
    uint64_t filled;    /* where a workload with no usable start of its own goes */
    uint64_t claimed;   /* the sum of its workloads */
    uint64_t confirmed; /* the sum of those whose start and stop do not say otherwise */
};

/* One kind of fault in the file: how often, and the words for the first. */
struct faults {
    uint64_t count;
    char first[TLD_MESSAGE_SIZE / 2];
};

struct reader {
    tld_profile *profile;
    tld_id network;
    struct workloads workloads;
    struct json_graph graph;
    struct runs runs; /* of one workload */
    TLD_ARRAY(struct window) windows;
    uint64_t longest; /* of the inferences, or NO_TIME if one has no time */
    bool has_clock;   /* the file's start times can be used */
    bool awaits_gpu;  /* an inference ends with a copy, which waits for every kernel */
    struct faults uneven, impossible;
};

/* One run of a workload. Its kernels are in the reader. */
struct run {
    const struct workload *workload;
    tld_id layer;
    struct window *window; /* or NULL */
    uint64_t start;        /* or NO_TIME */
    uint64_t duration;
    uint64_t room; /* the longest that it can have been, or NO_TIME */
    bool is_confirmed;
};

typedef tld_status run_fn(struct reader *reader, const struct run *run);

TLD_PRINTF(2, 3) static void note(struct faults *faults, const char *format, ...)
{
    if (faults->count++ == 0)
        TLD_FORMAT_INTO(faults->first, sizeof faults->first, format);
}

static void note_too_long(struct reader *reader, const char *part, const char *name,
                          uint64_t duration, const char *whole, uint64_t room)
{
    note(&reader->impossible, "%s %s would take %s of %s of %s", part, tld_brief(name).text,
         tld_duration_text(duration).text, whole, tld_duration_text(room).text);
}

/* Whether `parts` values, each rounded to a nanosecond, add up to more than `room`. */
static bool exceeds(uint64_t sum, size_t parts, uint64_t room)
{
    return tld_subtract_capped(sum, parts / 2) > room;
}

/* On 32-bit boards the start times overflow, and go negative or backwards. */
static bool clock_is_sound(struct values starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (time_at(starts, i) == NO_TIME || (i > 0 && time_at(starts, i) < time_at(starts, i - 1)))
            return false;
    return true;
}

static tld_status add_inferences(struct reader *reader, json_object *event)
{
    const struct values durations = json_wall_values(event, WALL_TIME);
    const struct values starts = json_wall_values(event, WALL_START);
    reader->has_clock = clock_is_sound(starts, durations.count);
    reader->longest = durations.count > 0 ? 0 : NO_TIME;
    uint64_t end = 0;
    for (size_t i = 0; i < durations.count; i++) {
        const uint64_t duration = time_at(durations, i);
        const uint64_t start =
            reader->has_clock ? time_at(starts, i) : TLD_MIN(end, (uint64_t)LONGEST_TIME);
        const tld_span span = {start, duration == NO_TIME ? 0 : duration, TLD_NO_GUID,
                               reader->network, .thread = TLD_NONE};
        struct window window = {.start = start, .duration = duration, .filled = start};
        end = start + span.duration;
        reader->longest = TLD_MAX(reader->longest, duration);
        if (duration == NO_TIME)
            note(&reader->uneven, "inference_measurements");
        TLD_TRY(tld_profile_add_inference(reader->profile, &span, duration != NO_TIME,
                                          &window.inference));
        if (!TLD_APPEND(reader->windows, window))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static bool holds(const struct window *window, uint64_t start, uint64_t duration)
{
    return start + CLOCK_SLACK >= window->start &&
           tld_subtract_capped(start + duration, window->start + CLOCK_SLACK) <= window->duration;
}

/* The last inference that had begun by then, or NULL. */
static struct window *window_at(const struct reader *reader, uint64_t time)
{
    size_t low = 0;
    for (size_t high = reader->windows.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (reader->windows.at[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && time != NO_TIME ? &reader->windows.at[low - 1] : NULL;
}

/* Position gives the inference. In an array of another length it cannot, but a start time can. */
static void place(const struct reader *reader, struct run *run, size_t index)
{
    const uint64_t *wall = reader->runs.wall;
    run->duration = wall[WALL_TIME];
    run->start = reader->has_clock ? wall[WALL_START] : NO_TIME;
    run->is_confirmed = !json_clock_disagrees(wall);
    run->window = reader->runs.count == reader->windows.count ? &reader->windows.at[index]
                                                              : window_at(reader, run->start);
    run->room = run->window ? run->window->duration : reader->longest;
    if (run->window && run->workload->room.count == reader->windows.count)
        run->room = TLD_MIN(
            run->room, time_at(run->workload->room, (size_t)(run->window - reader->windows.at)));
}

/* Calls `take` for each run of a workload that has a time, and says whether every inference had. */
static tld_status walk_runs(struct reader *reader, struct run run, run_fn *take, bool *is_even)
{
    const struct workload *workload = run.workload;
    struct runs *runs = &reader->runs;
    TLD_TRY(json_open_runs(runs, workload->event));
    *is_even = runs->count == reader->windows.count && workload->later == workload->event;
    for (size_t i = 0; i < runs->count; i++) {
        TLD_TRY(json_read_run(runs, i));
        place(reader, &run, i);
        *is_even &= run.duration != NO_TIME && !runs->is_uneven;
        if (run.duration != NO_TIME)
            TLD_TRY(take(reader, &run));
        if (i == 0 && workload->later != workload->event)
            TLD_TRY(json_open_runs(runs, workload->later));
    }
    return TLD_OK;
}

static tld_status claim(struct reader *reader, const struct run *run)
{
    (void)reader;
    if (!run->window || run->duration > run->room)
        return TLD_OK;
    run->window->claimed = tld_add_capped(run->window->claimed, run->duration);
    if (run->is_confirmed)
        run->window->confirmed = tld_add_capped(run->window->confirmed, run->duration);
    return TLD_OK;
}

/*
 * Workloads run in turn, so their sum fits their inference. Where it does not, the ones whose own
 * clock disagrees are to blame; if that is not enough, any of them may be.
 */
static bool is_possible(struct reader *reader, const struct run *run)
{
    const struct window *window = run->window;
    const size_t parts = reader->workloads.list.count;
    if (run->duration > run->room) {
        note_too_long(reader, "layer", run->workload->name.layer, run->duration,
                      "an inference's execution", run->room);
        return false;
    }
    if (!window || !exceeds(window->claimed, parts, window->duration) ||
        (run->is_confirmed && !exceeds(window->confirmed, parts, window->duration)))
        return true;
    note_too_long(reader, "the layers", "together", window->claimed, "an inference",
                  window->duration);
    return false;
}

/* A CPU's kernels run in turn within their workload. A GPU's run on after it has queued them. */
static void drop_impossible_kernels(struct reader *reader, const struct run *run)
{
    struct kernel *kernels = reader->runs.kernels.at;
    const size_t count = reader->runs.kernels.count;
    const uint64_t gpu_room = reader->awaits_gpu ? run->room : NO_TIME;
    uint64_t on_cpu = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t room = kernels[i].id.on_cpu ? run->duration : gpu_room;
        if (kernels[i].time != NO_TIME && kernels[i].time > room) {
            note_too_long(reader, "kernel", kernels[i].id.name, kernels[i].time,
                          kernels[i].id.on_cpu ? "a workload" : "an inference's execution", room);
            kernels[i].time = NO_TIME;
        }
        if (kernels[i].time != NO_TIME && kernels[i].id.on_cpu)
            on_cpu = tld_add_capped(on_cpu, kernels[i].time);
    }
    for (size_t i = 0; i < count && exceeds(on_cpu, count, run->duration); i++) {
        if (kernels[i].time != NO_TIME)
            note_too_long(reader, "the kernels of", run->workload->name.layer, on_cpu, "a workload",
                          run->duration);
        kernels[i].time = NO_TIME;
    }
}

/* A run with no start that can be true follows the one before it. */
static uint64_t choose_start(struct reader *reader, const struct run *run)
{
    struct window *window = run->window;
    if (!window)
        return run->start == NO_TIME ? 0 : run->start;
    const bool is_inside = run->start != NO_TIME && holds(window, run->start, run->duration);
    if (run->start != NO_TIME && !is_inside)
        note(&reader->impossible, "the start of layer %s would put it outside its inference",
             tld_brief(run->workload->name.layer).text);
    const uint64_t start = is_inside ? run->start : window->filled;
    window->filled = TLD_MIN(start + run->duration, (uint64_t)LONGEST_TIME);
    return start;
}

static tld_status add_run(struct reader *reader, const struct run *run)
{
    if (!is_possible(reader, run))
        return TLD_OK;
    const tld_span span = {choose_start(reader, run),
                           run->duration,
                           TLD_NO_GUID,
                           reader->network,
                           run->window ? run->window->inference : TLD_NONE,
                           run->layer,
                           TLD_NONE};
    TLD_TRY(tld_profile_add_span(reader->profile, &span));
    drop_impossible_kernels(reader, run);
    for (size_t i = 0; i < reader->runs.kernels.count; i++) {
        const struct kernel *kernel = &reader->runs.kernels.at[i];
        if (kernel->time != NO_TIME)
            TLD_TRY(tld_profile_add_kernel_run(reader->profile, kernel->id.name, kernel->time));
    }
    return TLD_OK;
}

static tld_status add_layer(struct reader *reader, const struct workload *workload, tld_id *id)
{
    tld_profile *profile = reader->profile;
    const struct json_name name = workload->name;
    TLD_TRY(tld_profile_add_layer(profile, reader->network, name.layer, name.backend, id));
    TLD_TRY(tld_set_operator(profile, *id, name.op_type));
    TLD_TRY(json_describe_layer(&reader->graph, workload, profile, *id));
    const struct json_name former = json_former_name(workload->key, &reader->workloads.names);
    if (!former.layer)
        return reader->workloads.names.failed ? TLD_E_MEMORY : TLD_OK;
    return tld_add_former_layer(
        profile, (tld_former_layer){reader->network, *id, former.layer, former.backend});
}

/* Takes two passes: a run is added only once it is known that its inference has room for all. */
static tld_status add_workloads(struct reader *reader)
{
    const struct workload *workloads = reader->workloads.list.at;
    const size_t count = reader->workloads.list.count;
    reader->awaits_gpu = count > 0 && tld_is_copy(workloads[count - 1].name.op_type);
    bool is_even;
    for (size_t i = 0; i < count; i++)
        TLD_TRY(walk_runs(reader, (struct run){&workloads[i]}, claim, &is_even));
    for (size_t i = 0; i < count; i++) {
        struct run run = {&workloads[i]};
        TLD_TRY(add_layer(reader, run.workload, &run.layer));
        TLD_TRY(walk_runs(reader, run, add_run, &is_even));
        if (!is_even)
            note(&reader->uneven, "%s", tld_brief(run.workload->key).text);
    }
    return TLD_OK;
}

static tld_status report_faults(const struct reader *reader)
{
    const tld_problem_sink sink = tld_problem_sink_of(reader->profile);
    const unsigned number = reader->profile->networks.at[reader->network].number;
    const struct faults *uneven = &reader->uneven;
    const struct faults *impossible = &reader->impossible;
    if (uneven->count > 0)
        TLD_TRY(tld_report(
            &sink, TLD_RULE_UNEVEN_ARRAYS, TLD_NO_OFFSET,
            "network %u: %llu event%s did not hold one time for each of the %zu inferences, first "
            "%s; an inference may have failed or left out a step, and since Arm NN files times by "
            "position, each counts for the layer or kernel that it most likely belongs to",
            number, (unsigned long long)uneven->count, tld_plural(uneven->count),
            reader->windows.count, uneven->first));
    if (impossible->count == 0)
        return TLD_OK;
    return tld_report(&sink, TLD_RULE_IMPOSSIBLE_TIME, TLD_NO_OFFSET,
                      "network %u: left out %llu time%s that cannot be true, so totals may be too "
                      "low and overhead too high; first, %s",
                      number, (unsigned long long)impossible->count, tld_plural(impossible->count),
                      impossible->first);
}

static tld_status read_network(struct reader *reader, const struct json_network *network)
{
    tld_profile *profile = reader->profile;
    TLD_TRY(tld_profile_add_network(profile, &reader->network));
    TLD_TRY(tld_profile_set_preparation(profile, reader->network, network->load_time,
                                        network->optimize_time));
    TLD_TRY(add_inferences(reader, network->inferences));
    TLD_TRY(json_find_workloads(&reader->workloads, network->inferences));
    TLD_TRY(json_open_graph(&reader->graph, network->graph));
    if (profile->is_for_details && reader->windows.count == 0)
        return json_add_untimed_layers(&reader->graph, profile, reader->network);
    TLD_TRY(add_workloads(reader));
    TLD_TRY(json_add_stages(profile, network, &reader->workloads));
    return report_faults(reader);
}

tld_status json_add_network(tld_profile *profile, const struct json_network *network)
{
    struct reader reader = {profile};
    const tld_status status = read_network(&reader, network);
    json_free_workloads(&reader.workloads);
    json_free_graph(&reader.graph);
    json_free_runs(&reader.runs);
    free(reader.windows.at);
    return status;
}
