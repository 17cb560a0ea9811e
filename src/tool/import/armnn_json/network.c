#include "import/armnn_json/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "import/armnn_json/names.h"
#include "import/armnn_json/parse.h"
#include "profile/store.h"

static struct values find_values(json_object *event, const char *label)
{
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);)
        if (json_is_labelled(member.key, label))
            return values_of(member.value);
    return (struct values){0};
}

static struct values durations_of(json_object *event)
{
    return find_values(event, "Wall clock time");
}

static struct values starts_of(json_object *event)
{
    return find_values(event, "Wall clock time (Start)");
}

uint64_t json_first_wall_time(json_object *event)
{
    const uint64_t time = time_at(durations_of(event), 0);
    return time == NO_TIME ? 0 : time;
}

static uint64_t hash_workloads(json_object *event, uint64_t hash)
{
    char name[JSON_NAME_SIZE];
    const char *backend;
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);)
        hash = json_workload_name(member.key, name, &backend) ? tld_name_key(hash, name)
                                                              : hash_workloads(member.value, hash);
    return hash;
}

uint64_t json_network_identity(json_object *inferences, uint64_t seed)
{
    const uint64_t first =
        tld_mix(seed ^ time_at(starts_of(inferences), 0)) ^ time_at(durations_of(inferences), 0);
    return hash_workloads(inferences, tld_mix(first));
}

struct window {
    tld_id inference;
    uint64_t start, end;
    uint64_t filled; /* where a workload with no usable start of its own goes */
};

struct kernel {
    const char *name;
    struct values values;
};

struct workload {
    struct json_member event;
    unsigned long id;
    size_t place; /* in the file */
};

struct reader {
    tld_profile *profile;
    tld_id network;
    TLD_ARRAY(struct workload) workloads;
    TLD_ARRAY(struct window) windows;
    bool has_clock;                   /* the file's start times can be used */
    TLD_ARRAY(struct kernel) kernels; /* of one workload */
    tld_arena names;
    uint64_t uneven; /* arrays that are not as long as they should be, or hold what is no time */
    const char *first_uneven;
};

static void note_uneven(struct reader *reader, const char *key)
{
    if (reader->uneven++ == 0)
        reader->first_uneven = key;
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
    const struct values durations = durations_of(event);
    const struct values starts = starts_of(event);
    reader->has_clock = clock_is_sound(starts, durations.count);
    uint64_t end = 0;
    for (size_t i = 0; i < durations.count; i++) {
        const uint64_t duration = time_at(durations, i);
        const uint64_t start =
            reader->has_clock ? time_at(starts, i) : TLD_MIN(end, (uint64_t)LONGEST_TIME);
        const tld_span span = {start, duration == NO_TIME ? 0 : duration, TLD_NO_GUID,
                               reader->network, .thread = TLD_NONE};
        struct window window = {
            .start = start, .end = end = start + span.duration, .filled = start};
        if (duration == NO_TIME)
            note_uneven(reader, "inference_measurements");
        TLD_TRY(tld_profile_add_inference(reader->profile, &span, duration != NO_TIME,
                                          &window.inference));
        if (!TLD_APPEND(reader->windows, window))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

/* A parent's measurements include its children's, so those are read only if it has none. */
static tld_status find_kernels(struct reader *reader, json_object *event, size_t expected)
{
    char name[JSON_NAME_SIZE];
    const size_t before = reader->kernels.count;
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);) {
        if (!json_kernel_name(member.key, name))
            continue;
        const struct kernel kernel = {tld_arena_string(&reader->names, name),
                                      values_of(member.value)};
        if (kernel.values.count != expected)
            note_uneven(reader, member.key);
        if (!kernel.name || (kernel.values.count > 0 && !TLD_APPEND(reader->kernels, kernel)))
            return TLD_E_MEMORY;
    }
    const bool has_own = reader->kernels.count > before;
    for (json_members(&member, event); !has_own && json_next_member(&member);)
        TLD_TRY(find_kernels(reader, member.value, expected));
    return TLD_OK;
}

/*
 * Adds each kernel's value at `index` to the latest span, and drops the kernels that have no more.
 */
static tld_status add_kernel_runs(struct reader *reader, size_t index)
{
    size_t kept = 0;
    for (size_t i = 0; i < reader->kernels.count; i++) {
        const struct kernel kernel = reader->kernels.at[i];
        if (time_at(kernel.values, index) != NO_TIME)
            TLD_TRY(tld_profile_add_kernel_run(reader->profile, kernel.name,
                                               time_at(kernel.values, index)));
        if (index + 1 < kernel.values.count)
            reader->kernels.at[kept++] = kernel;
    }
    reader->kernels.count = kept;
    return TLD_OK;
}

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
    return low > 0 && time <= reader->windows.at[low - 1].end ? &reader->windows.at[low - 1] : NULL;
}

/* Position gives the inference. In an array of another length it cannot, but a start time can. */
static void place(const struct reader *reader, tld_span *span, size_t index, size_t count,
                  uint64_t start)
{
    struct window *window =
        count == reader->windows.count ? &reader->windows.at[index] : window_at(reader, start);
    span->inference = window ? window->inference : TLD_NONE;
    span->start = start == NO_TIME ? 0 : start;
    if (window && (start < window->start || start > window->end))
        span->start = window->filled;
    if (window)
        window->filled = TLD_MIN(span->start + span->duration, (uint64_t)LONGEST_TIME);
}

static tld_status add_workload(struct reader *reader, const struct json_member *event)
{
    char name[JSON_NAME_SIZE];
    const char *backend;
    (void)json_workload_name(event->key, name, &backend);
    const struct values durations = durations_of(event->value);
    const struct values starts = starts_of(event->value);
    const bool has_starts = reader->has_clock && starts.count == durations.count;
    tld_span span = {.guid = TLD_NO_GUID, .network = reader->network, .thread = TLD_NONE};
    TLD_TRY(tld_profile_add_layer(reader->profile, reader->network, name, backend, &span.layer));
    reader->kernels.count = 0;
    tld_arena_reset(&reader->names);
    TLD_TRY(find_kernels(reader, event->value, durations.count));

    bool even = durations.count == reader->windows.count;
    for (size_t i = 0; i < durations.count; i++) {
        span.duration = time_at(durations, i);
        even &= span.duration != NO_TIME;
        if (span.duration == NO_TIME)
            continue;
        place(reader, &span, i, durations.count, has_starts ? time_at(starts, i) : NO_TIME);
        TLD_TRY(tld_profile_add_span(reader->profile, &span));
        TLD_TRY(add_kernel_runs(reader, i));
    }
    if (!even)
        note_uneven(reader, event->key);
    return TLD_OK;
}

static tld_status find_workloads(struct reader *reader, json_object *event)
{
    char name[JSON_NAME_SIZE];
    const char *backend;
    struct json_member member;
    for (json_members(&member, event); json_next_member(&member);) {
        const struct workload workload = {member, json_label_id(member.key),
                                          reader->workloads.count};
        if (!json_workload_name(member.key, name, &backend))
            TLD_TRY(find_workloads(reader, member.value));
        else if (!TLD_APPEND(reader->workloads, workload))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static int compare_workloads(const void *left, const void *right)
{
    const struct workload *a = left;
    const struct workload *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* The ids give the order of execution even after some other tool has sorted the keys. */
static tld_status add_workloads(struct reader *reader, json_object *inferences)
{
    TLD_TRY(find_workloads(reader, inferences));
    if (reader->workloads.count > 0)
        qsort(reader->workloads.at, reader->workloads.count, sizeof(struct workload),
              compare_workloads);
    for (size_t i = 0; i < reader->workloads.count; i++)
        TLD_TRY(add_workload(reader, &reader->workloads.at[i].event));
    return TLD_OK;
}

static tld_status read_network(struct reader *reader, const struct json_network *network)
{
    tld_profile *profile = reader->profile;
    TLD_TRY(tld_profile_add_network(profile, &reader->network));
    TLD_TRY(tld_profile_set_preparation(profile, reader->network, network->load_time,
                                        network->optimize_time));
    TLD_TRY(add_inferences(reader, network->inferences));
    TLD_TRY(add_workloads(reader, network->inferences));
    if (reader->uneven == 0)
        return TLD_OK;
    const tld_problem_sink sink = tld_problem_sink_of(profile);
    return tld_report(&sink, TLD_RULE_UNEVEN_ARRAYS, TLD_NO_OFFSET,
                      "%llu array%s of values did not hold one time for each of the %zu "
                      "inferences, first %.80s; every valid time still counts for its layer",
                      (unsigned long long)reader->uneven, tld_plural(reader->uneven),
                      reader->windows.count, reader->first_uneven);
}

tld_status json_add_network(tld_profile *profile, const struct json_network *network)
{
    struct reader reader = {profile};
    const tld_status status = read_network(&reader, network);
    free(reader.workloads.at);
    free(reader.windows.at);
    free(reader.kernels.at);
    tld_arena_free(&reader.names);
    return status;
}
