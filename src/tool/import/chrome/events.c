/* Keeps what is needed of one event. */
#include <ctype.h>
#include <inttypes.h>
#include <json.h>
#include <string.h>

#include "base/text.h"
#include "common/chrome_events.h"
#include "import/chrome/names.h"
#include "import/chrome/trace.h"

/* A year, and 292 years: their sum is far from overflowing. */
#define LONGEST_DURATION (UINT64_C(365) * 24 * 60 * 60 * 1000 * 1000 * 1000)
#define LATEST_START ((uint64_t)INT64_MAX)

static tld_status count(const struct trace *trace, struct tally *tally)
{
    if (tally->count++ == 0)
        tally->offset = trace->offset;
    return TLD_OK;
}

static bool read_time(json_object *event, const char *key, uint64_t most, uint64_t *nanoseconds)
{
    struct decimal microseconds;
    return decimal_parse(member_text(event, key), &microseconds) &&
           decimal_scale(microseconds, 3, nanoseconds) && *nanoseconds <= most;
}

static tld_status find_process(struct trace *trace, json_object *event, tld_id *id)
{
    struct entry *entry;
    TLD_TRY(
        trace_find(trace, (struct key){TABLE_PROCESS, .text = member_text(event, "pid")}, &entry));
    if (entry->id == TLD_NONE) {
        if (!TLD_APPEND(trace->processes, (struct process){.pid = entry->key.text}))
            return TLD_E_MEMORY;
        entry->id = (tld_id)trace->processes.count - 1;
    }
    *id = entry->id;
    return TLD_OK;
}

static tld_status find_track(struct trace *trace, json_object *event, tld_id *id)
{
    struct entry *entry;
    tld_id process;
    TLD_TRY(find_process(trace, event, &process));
    TLD_TRY(
        trace_find(trace, (struct key){TABLE_TRACK, {process}, member_text(event, "tid")}, &entry));
    if (entry->id == TLD_NONE) {
        if (!TLD_APPEND(trace->tracks,
                        (struct track){process, entry->key.text, .inference = TLD_NONE}))
            return TLD_E_MEMORY;
        entry->id = (tld_id)trace->tracks.count - 1;
    }
    *id = entry->id;
    return TLD_OK;
}

static struct label label_of(json_object *event)
{
    struct label label = {.name = member_text(event, "name"),
                          .details.size = sizeof label.details,
                          .network = TLD_NONE,
                          .layer = TLD_NONE};
    exported_identify(event, &label);
    return label;
}

static tld_status find_label(struct trace *trace, json_object *event, struct label label,
                             bool is_end, tld_id *id)
{
    json_object *args = json_object_object_get(event, "args");
    struct entry *entry;
    TLD_TRY(find_track(trace, event, &label.track));
    const struct key key = {
        TABLE_LABEL, {label.track, label.role, label.network_number, label.index}, label.name};
    TLD_TRY(trace_find(trace, key, &entry));
    if (entry->id == TLD_NONE) {
        label.name = entry->key.text;
        if (label.is_exported)
            TLD_TRY(exported_describe(trace, args, &label));
        if (!TLD_APPEND(trace->labels, label))
            return TLD_E_MEMORY;
        entry->id = (tld_id)trace->labels.count - 1;
    }
    *id = entry->id;
    trace->labels.at[*id].is_begun |= !is_end;
    return is_end ? TLD_OK : onert_take_shape(trace, args, &trace->labels.at[*id]);
}

/* Asynchronous edges pair by their process, category and id, on whatever track. */
static uint64_t async_lane(const struct trace *trace, json_object *event)
{
    json_object *id2 = json_object_object_get(event, "id2");
    const char *global = member_text(id2, "global");
    const char *parts[] = {global ? global : member_text(event, "pid"), member_text(event, "cat"),
                           member_text(event, "id"), member_text(id2, "local")};
    uint64_t hash = trace->profile->seed;
    for (size_t i = 0; i < TLD_COUNT(parts); i++)
        hash = tld_name_key(tld_mix(hash + 1), parts[i] ? parts[i] : "");
    return hash | UINT64_C(1) << 63;
}

static tld_status take_slice(struct trace *trace, json_object *event, char phase)
{
    const bool is_end = phase == 'E' || phase == 'e';
    const struct label label = label_of(event);
    struct record record = {
        .extra = TLD_NONE, .order = trace->spent, .is_async = phase == 'b' || phase == 'e'};
    if (!read_time(event, "ts", LATEST_START, &record.start) ||
        (phase == 'X' && !read_time(event, "dur", LONGEST_DURATION, &record.duration)))
        return count(trace, &trace->bad_times);
    TLD_TRY(trace_spend(trace));
    TLD_TRY(find_label(trace, event, label, is_end, &record.label));
    if (phase != 'X' && phase != 'i') {
        record.shape = is_end ? SHAPE_END : SHAPE_BEGIN;
        record.lane =
            record.is_async ? async_lane(trace, event) : trace->labels.at[record.label].track;
    }
    if (label.is_exported && !is_end)
        TLD_TRY(exported_take_extra(trace, json_object_object_get(event, "args"), &record.extra));
    return TLD_APPEND(trace->records, record) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_counter(struct trace *trace, json_object *event)
{
    uint64_t time;
    tld_id process;
    if (!read_time(event, "ts", LATEST_START, &time))
        return count(trace, &trace->bad_times);
    TLD_TRY(find_process(trace, event, &process));
    return take_samples(trace, process, time, event);
}

static tld_status take_metadata(struct trace *trace, json_object *event)
{
    json_object *args = json_object_object_get(event, "args");
    const char *kind = member_text(event, "name");
    const char *name = member_text(args, "name");
    tld_id id;
    trace->is_traced |= tld_same_text(kind, TLD_CHROME_NOTE);
    if (name && tld_same_text(kind, "process_name")) {
        TLD_TRY(find_process(trace, event, &id));
        return trace_keep(trace, name, &trace->processes.at[id].name);
    }
    if (name && tld_same_text(kind, "thread_name")) {
        TLD_TRY(find_track(trace, event, &id));
        return trace_keep(trace, name, &trace->tracks.at[id].name);
    }
    if (tld_same_text(kind, CHROME_CONNECTION)) {
        TLD_TRY(find_process(trace, event, &id));
        return exported_take_link(trace, id, args);
    }
    const struct label label = label_of(event);
    return label.is_declared ? find_label(trace, event, label, true, &id) : TLD_OK;
}

static tld_status skip(struct trace *trace, char phase)
{
    char *phases = trace->skipped_phases;
    const size_t length = strlen(phases);
    if (!strchr(phases, phase) && length + 2 < sizeof trace->skipped_phases) {
        phases[length] = ' ';
        phases[length + 1] = phase;
    }
    return count(trace, &trace->skipped);
}

tld_status take_event(struct trace *trace, json_object *event)
{
    if (json_object_object_length(event) == 0)
        return TLD_OK; /* some writers end with one, to follow their last comma */
    const char *phase = member_text(event, "ph");
    if (!phase || !isgraph((unsigned char)phase[0]) || phase[1])
        return skip(trace, '?');
    if (strchr("BEXbe", *phase) || (*phase == 'i' && label_of(event).role == ROLE_INFERENCE))
        return take_slice(trace, event, *phase);
    if (*phase == 'C')
        return take_counter(trace, event);
    return *phase == 'M' ? take_metadata(trace, event) : skip(trace, *phase);
}

tld_status report_skipped_events(const struct trace *trace)
{
    const struct tally *bad = &trace->bad_times;
    if (bad->count > 0)
        TLD_TRY(tld_report(trace->problems, TLD_RULE_IMPOSSIBLE_TIME, bad->offset,
                           "left out %" PRIu64 " event%s whose ts or dur is missing, negative, "
                           "too large or no number; the first is here",
                           bad->count, tld_plural(bad->count)));
    if (trace->skipped.count == 0)
        return TLD_OK;
    return tld_report(trace->problems, TLD_RULE_SKIPPED_EVENT, trace->skipped.offset,
                      "left out %" PRIu64 " event%s of a phase that is not read:%s",
                      trace->skipped.count, tld_plural(trace->skipped.count),
                      trace->skipped_phases);
}
