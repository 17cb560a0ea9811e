#include "import/compute_library/samples.h"

#include "profile/stats.h"

enum {
    MOST_SCALES = 4,
    LEAST_STEP = 30 /* scales are 1000 apart, but each has a timer of its own */
};

/* Whether the values come in groups of `scales`, each far under the one before it. */
static bool steps_down(const struct acl_measurement *measurement, size_t scales)
{
    const uint64_t *values = measurement->values;
    if (measurement->count % scales != 0 || values[0] == 0)
        return false;
    for (size_t i = 1; i < measurement->count; i++)
        if (i % scales != 0 && values[i] > values[i - 1] / LEAST_STEP)
            return false;
    return true;
}

/* How many scales take turns under a key, or 0 if that is not sure. The first is in its unit. */
static size_t count_scales(const struct acl_measurement *measurement, uint64_t promised)
{
    const size_t count = measurement->count;
    if (count == promised || count == 0)
        return 1;
    for (size_t scales = 2; scales <= MOST_SCALES; scales++)
        if (steps_down(measurement, scales))
            return count == scales * promised ? scales : 0;
    if (promised > 1 && count % promised == 0 && count / promised <= MOST_SCALES)
        return (size_t)(count / promised);
    /* Early releases measured the first iteration too. */
    return promised == 0 || count <= promised + 1 ? 1 : 0;
}

static tld_status part_scales(const struct acl_reader *reader, struct acl_measurement *measurement)
{
    const size_t scales = count_scales(measurement, acl_promised_samples(reader));
    /* Only a count of 0 is the same in every scale. */
    if (scales == 0 || (scales > 1 && measurement->values[0] && !steps_down(measurement, scales))) {
        measurement->key.subject = ACL_NOTHING;
        return acl_leave_out(reader, TLD_RULE_MIXED_SCALES, measurement->name,
                             "its values are not one for each iteration, and may mix scales; give "
                             "--instruments one of each");
    }
    measurement->count /= scales;
    for (size_t i = 0; i < measurement->count; i++)
        measurement->values[i] = measurement->values[i * scales];
    return TLD_OK;
}

/* Leaves each measurement with one value for each iteration, and says how many that is. */
static tld_status make_even(struct acl_reader *reader, size_t *samples)
{
    struct acl_measurement *all = reader->measurements.at;
    *samples = 0;
    for (size_t i = 0; i < reader->measurements.count; i++) {
        TLD_TRY(part_scales(reader, &all[i]));
        if (all[i].key.subject != ACL_NOTHING)
            *samples = TLD_MAX(*samples, all[i].count);
    }
    for (size_t i = 0; i < reader->measurements.count; i++) {
        if (all[i].key.subject == ACL_NOTHING || all[i].count == *samples)
            continue;
        all[i].key.subject = ACL_NOTHING;
        TLD_TRY(acl_leave_out(reader, TLD_RULE_UNEVEN_ARRAYS, all[i].name,
                              "it has fewer values than there are iterations"));
    }
    return TLD_OK;
}

/* OpenCL's instants are on the device's clock, so they place nothing. */
static bool has_starts(const struct acl_reader *reader)
{
    for (size_t i = 0; i < reader->measurements.count; i++) {
        const struct acl_measurement *measurement = &reader->measurements.at[i];
        if (measurement->key.subject != ACL_COUNTER &&
            (!measurement->start || measurement->key.subject == ACL_OPENCL_KERNEL))
            return false;
    }
    return reader->measurements.at[0].start != NULL;
}

/* Where the next span goes. */
struct cursor {
    tld_span span;
    size_t sample;
    bool has_starts;
};

static tld_status place(const struct acl_reader *reader, struct cursor *cursor,
                        const struct acl_measurement *first, size_t count)
{
    tld_span *span = &cursor->span;
    span->duration = 0;
    for (size_t i = 0; i < count; i++)
        span->duration = tld_add_capped(span->duration, first[i].values[cursor->sample]);
    if (cursor->has_starts)
        span->start = first->start->values[cursor->sample];
    if (span->duration < UINT64_MAX - span->start)
        return TLD_OK;
    return refuse_input(reader->problems, TLD_RULE_UNREADABLE,
                        "has times that add up to centuries, at '%.200s'", first->name);
}

static tld_status add_inference(const struct acl_reader *reader, struct cursor *cursor)
{
    const struct acl_measurement *first = reader->measurements.at;
    const bool is_timed = first->key.subject == ACL_ITERATION;
    TLD_TRY(place(reader, cursor, first, is_timed));
    TLD_TRY(
        tld_profile_add_inference(reader->profile, &cursor->span, true, &cursor->span.inference));
    reader->profile->inferences.at[cursor->span.inference].untimed = !is_timed;
    return TLD_OK;
}

/* `names` holds each kernel's, by the place of its measurement. */
static tld_status add_iteration(struct acl_reader *reader, struct cursor *cursor,
                                const char *const *names)
{
    tld_span *span = &cursor->span;
    TLD_TRY(add_inference(reader, cursor));
    const uint64_t end = span->start + span->duration;
    for (size_t i = 0, size; i < reader->measurements.count; i += size) {
        const struct acl_measurement *kernels = &reader->measurements.at[i];
        size = acl_node_size(reader, i);
        if (!acl_is_kernel(kernels))
            continue;
        TLD_TRY(place(reader, cursor, kernels, size));
        TLD_TRY(tld_profile_add_span(reader->profile, span));
        for (size_t k = 0; k < size; k++)
            TLD_TRY(tld_profile_add_kernel_run(reader->profile, names[i + k],
                                               kernels[k].values[cursor->sample]));
        span->start += span->duration;
        span->layer++;
    }
    span->start = TLD_MAX(span->start, end);
    return TLD_OK;
}

static tld_status add_counter(struct acl_reader *reader, tld_id network,
                              const struct acl_measurement *counter)
{
    tld_id id;
    TLD_TRY(acl_add_series(reader, network, counter, &id));
    for (size_t i = 0; i < counter->count; i++)
        TLD_TRY(tld_profile_add_point(reader->profile, id, (tld_point){0, counter->values[i]}));
    return TLD_OK;
}

static tld_status add_members(struct acl_reader *reader, tld_id network, const char **names)
{
    for (size_t i = 0, size; i < reader->measurements.count; i += size) {
        const struct acl_measurement *first = &reader->measurements.at[i];
        tld_id layer;
        size = acl_node_size(reader, i);
        if (first->key.subject == ACL_COUNTER)
            TLD_TRY(add_counter(reader, network, first));
        if (!acl_is_kernel(first))
            continue;
        TLD_TRY(acl_add_layer(reader, network, &first->key, &layer));
        for (size_t k = 0; k < size; k++)
            names[i + k] = acl_copy(reader, first[k].key.kernel);
    }
    return reader->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

tld_status acl_add_samples(struct acl_reader *reader)
{
    size_t samples;
    TLD_TRY(make_even(reader, &samples));
    TLD_TRY(acl_settle(reader));
    if (reader->measurements.count == 0 || samples == 0)
        return TLD_OK;
    const char **names =
        (const char **)tld_arena_alloc(&reader->storage, reader->measurements.count, sizeof *names);
    if (!names)
        return TLD_E_MEMORY;

    const tld_id first_layer = (tld_id)reader->profile->layers.count;
    struct cursor cursor = {{.guid = TLD_NO_GUID, .thread = TLD_NONE},
                            .has_starts = has_starts(reader)};
    reader->profile->traits.lacks_starts |= !cursor.has_starts;
    TLD_TRY(acl_add_network(reader, &cursor.span.network));
    TLD_TRY(add_members(reader, cursor.span.network, names));
    for (; cursor.sample < samples; cursor.sample++) {
        cursor.span.layer = first_layer;
        TLD_TRY(add_iteration(reader, &cursor, names));
    }
    return TLD_OK;
}
