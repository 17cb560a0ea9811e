#include "import/compute_library/test.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

/* Room for nanoseconds since 1970, and for a duration on top. */
#define LARGEST_VALUE 0x1p62

void acl_read_iterations(struct acl_reader *reader, struct slice text)
{
    const char *at = slice_find(text, "Iterations");
    if (!at)
        return;
    at += strlen("Iterations");
    at += strspn(at, "\" \t:=");
    if (!is_digit(*at))
        return;
    const uint64_t count = strtoull(at, NULL, 10);
    reader->iterations = count <= ACL_MOST_ITERATIONS ? count : 0;
}

const char *acl_copy(struct acl_reader *reader, struct slice text)
{
    return tld_arena_copy(&reader->storage, text.at, slice_size(text));
}

bool acl_scale(double number, uint64_t scale, uint64_t *value)
{
    if (scale == 0 || !(number >= 0 && number * (double)scale < LARGEST_VALUE))
        return false;
    /* In two parts, since a double cannot hold a date in nanoseconds. */
    const double whole = floor(number);
    *value = (uint64_t)whole * scale + (uint64_t)llround((number - whole) * (double)scale);
    return true;
}

tld_status acl_keep(struct acl_reader *reader, const struct acl_measurement *measurement)
{
    if (++reader->measurement_count > ACL_MOST_MEASUREMENTS)
        return refuse_input(reader->problems, TLD_RULE_LIMIT,
                            "is past the limit of %d measurements; run fewer tests, with --filter",
                            ACL_MOST_MEASUREMENTS);
    return !reader->storage.failed && TLD_APPEND(reader->measurements, *measurement) ? TLD_OK
                                                                                     : TLD_E_MEMORY;
}

tld_status acl_leave_out(const struct acl_reader *reader, tld_rule rule, const char *name,
                         const char *why)
{
    return tld_report(reader->problems, rule, TLD_NO_OFFSET, "'%.200s' is left out: %s", name, why);
}

static int compare_places(const struct acl_measurement *a, const struct acl_measurement *b)
{
    if (a->key.subject != b->key.subject)
        return TLD_ORDER(a->key.subject, b->key.subject);
    return a->key.subject >= ACL_COUNTER ? strcmp(a->name, b->name)
                                         : TLD_ORDER(a->key.order, b->key.order);
}

static int compare_measurements(const void *left, const void *right)
{
    const struct acl_measurement *a = left;
    const struct acl_measurement *b = right;
    const int order = compare_places(a, b);
    return order ? order : TLD_ORDER(a->key.edge, b->key.edge);
}

void acl_sort(struct acl_reader *reader)
{
    if (reader->measurements.count > 0)
        qsort(reader->measurements.at, reader->measurements.count, sizeof *reader->measurements.at,
              compare_measurements);
}

/* Of the text's figures, only the means can be subtracted. False if the two do not fit. */
static bool subtract(struct acl_measurement *end, const struct acl_measurement *start)
{
    if (end->count != start->count || end->stats.mean < start->stats.mean)
        return false;
    for (size_t i = 0; i < end->count; i++) {
        if (end->values[i] < start->values[i])
            return false;
        end->values[i] -= start->values[i];
    }
    end->stats = tld_stats_of_mean(end->stats.count, end->stats.mean - start->stats.mean);
    return true;
}

/* Keeps one of a thing's `count` measurements: its duration, or else its end less its start. */
static tld_status settle_place(struct acl_reader *reader, struct acl_measurement *place,
                               size_t count, size_t *kept)
{
    if (place->key.edge != ACL_WHOLE) {
        if (count != 2 || !subtract(&place[1], &place[0]))
            return acl_leave_out(reader, TLD_RULE_IMPOSSIBLE_TIME, place->name,
                                 "its starts and its ends do not pair");
        struct acl_measurement *start = tld_arena_alloc(&reader->storage, 1, sizeof *start);
        if (!start)
            return TLD_E_MEMORY;
        *start = *place++;
        place->start = start;
    }
    reader->measurements.at[(*kept)++] = *place;
    return TLD_OK;
}

tld_status acl_settle(struct acl_reader *reader)
{
    struct acl_measurement *all = reader->measurements.at;
    const size_t count = reader->measurements.count;
    size_t kept = 0;
    acl_sort(reader);
    for (size_t first = 0, end; first < count && all[first].key.subject != ACL_NOTHING;
         first = end) {
        for (end = first + 1; end < count && compare_places(&all[first], &all[end]) == 0; end++)
            if (all[end].key.edge == all[end - 1].key.edge)
                return refuse_input(reader->problems, TLD_RULE_UNREADABLE,
                                    "has both '%s' and '%s' in one test: either two runs "
                                    "were joined without their 'Running' lines, or the iterations "
                                    "ran different kernels",
                                    tld_brief(all[end - 1].name).text,
                                    tld_brief(all[end].name).text);
        TLD_TRY(settle_place(reader, &all[first], end - first, &kept));
    }
    reader->measurements.count = kept;
    return TLD_OK;
}

/* Each instrument numbers its kernels from 0, so a gap shows that some were lost. */
static tld_status report_gaps(const struct acl_reader *reader, uint32_t network)
{
    uint64_t next[ACL_COUNTER] = {0};
    uint64_t missing = 0;
    for (size_t i = 0; i < reader->measurements.count; i++) {
        const struct acl_measurement *kernel = &reader->measurements.at[i];
        if (!acl_is_kernel(kernel))
            continue;
        missing += kernel->key.order - next[kernel->key.subject];
        next[kernel->key.subject] = (uint64_t)kernel->key.order + 1;
    }
    if (missing == 0)
        return TLD_OK;
    return tld_report(reader->problems, TLD_RULE_MISSING_KERNELS, TLD_NO_OFFSET,
                      "network %" PRIu32 ": by their numbers, it lacks at least %" PRIu64
                      " kernel%s, so the layers' times and shares describe only the rest",
                      network, missing, tld_plural(missing));
}

tld_status acl_add_network(struct acl_reader *reader, tld_id *id)
{
    tld_profile *profile = reader->profile;
    TLD_TRY(tld_profile_add_network(profile, id));
    TLD_TRY(tld_name_network(profile, *id, reader->name));
    reader->lacks_latency |= reader->measurements.at[0].key.subject != ACL_ITERATION;
    return report_gaps(reader, profile->networks.at[*id].number);
}

static bool share_a_node(const struct acl_key *a, const struct acl_key *b)
{
    const size_t size = slice_size(a->node);
    return a->subject == b->subject && size > 0 && size == slice_size(b->node) &&
           memcmp(a->node.at, b->node.at, size) == 0;
}

size_t acl_node_size(const struct acl_reader *reader, size_t first)
{
    const struct acl_measurement *all = reader->measurements.at;
    size_t end = first + 1;
    while (end < reader->measurements.count && share_a_node(&all[first].key, &all[end].key))
        end++;
    return end - first;
}

tld_status acl_add_layer(struct acl_reader *reader, tld_id network, const struct acl_key *key,
                         tld_id *id)
{
    const char *name = acl_copy(reader, slice_size(key->node) > 0 ? key->node : key->kernel);
    const char *backend = key->subject == ACL_CPU_KERNEL ? "CPU" : "OpenCL";
    return name ? tld_profile_add_layer(reader->profile, network, name, backend, id) : TLD_E_MEMORY;
}

/* A counter belongs to no network, so those of later tests say whose they are. */
tld_status acl_add_series(struct acl_reader *reader, tld_id network,
                          const struct acl_measurement *counter, tld_id *id)
{
    char name[TLD_MESSAGE_SIZE];
    (void)snprintf(name, sizeof name, "%.400s (network %" PRIu32 ")", counter->name, network + 1);
    TLD_TRY(tld_profile_add_series(reader->profile, network > 0 ? name : counter->name,
                                   *counter->unit ? counter->unit : NULL, true, id));
    reader->profile->series.at[*id].multiplier = 1 / (double)counter->scale;
    return TLD_OK;
}

tld_status acl_end_test(struct acl_reader *reader)
{
    if (reader->storage.failed)
        return TLD_E_MEMORY;
    if (reader->error)
        TLD_TRY(tld_report(reader->problems, TLD_RULE_FAILED_INFERENCE, TLD_NO_OFFSET,
                           "the test '%s' failed: %.250s", tld_brief(reader->name).text,
                           reader->error));
    reader->name = reader->error = NULL;
    reader->measurements.count = 0;
    tld_arena_reset(&reader->storage);
    return TLD_OK;
}

void acl_reader_free(struct acl_reader *reader)
{
    free(reader->measurements.at);
    tld_arena_free(&reader->storage);
}
