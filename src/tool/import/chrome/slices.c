/* Goes through the slices in time order, and finds the inference and the region around each. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "import/chrome/trace.h"

enum {
    ROUNDING = 2,           /* ns by which an X event, rounded twice, can outlast its parent */
    RELEASE_STEP = 1 << 14, /* records */
};

struct filling {
    struct trace *trace;
    tld_profile *profile;
    bool numbers_threads;        /* as some tid is text */
    tld_id *latest;              /* by network: the last inference to begin, plus one */
    tld_map inference_by_number; /* see number_key() */
    uint64_t unfinished;         /* inferences */
    uint64_t past_limits;        /* slices */
};

static const struct extra *extra_of(const struct trace *trace, const struct record *record)
{
    static const struct extra none = {TLD_NO_GUID, TLD_NONE};
    return record->extra == TLD_NONE ? &none : &trace->extras.at[record->extra];
}

static uint64_t number_key(tld_id network, uint32_t number)
{
    return (uint64_t)network << 32 | number;
}

/* The latest first. Of those that start together, one that may hold another counts as earlier. */
static int compare_records(const void *left, const void *right)
{
    const struct record *a = right;
    const struct record *b = left;
    if (a->start != b->start)
        return TLD_ORDER(a->start, b->start);
    if (a->is_inference != b->is_inference)
        return a->is_inference ? -1 : 1;
    return a->duration != b->duration ? TLD_ORDER(b->duration, a->duration)
                                      : TLD_ORDER(a->order, b->order);
}

/* Our export has the thread in the track's name. ONE's tracks are no threads. */
static tld_status find_thread(const struct filling *filling, const struct label *label, tld_id *id)
{
    static const char prefix[] = "thread ";
    const struct track *track = &filling->trace->tracks.at[label->track];
    uint64_t number = label->track + 1;
    *id = TLD_NONE;
    if (label->is_exported) {
        if (!tld_starts_with(track->name, prefix) ||
            !tld_parse_number(track->name + strlen(prefix), &number))
            return TLD_OK;
    } else if (label->role != ROLE_REGION ||
               (!filling->numbers_threads && !tld_parse_number(track->tid, &number))) {
        return TLD_OK;
    }
    return tld_profile_add_thread(filling->profile, number, id);
}

static tld_status start_span(const struct filling *filling, const struct record *record,
                             tld_span *span)
{
    const struct label *label = &filling->trace->labels.at[record->label];
    *span = (tld_span){record->start,  record->duration, extra_of(filling->trace, record)->guid,
                       label->network, TLD_NONE,         label->layer};
    if (span->network == TLD_NONE)
        TLD_TRY(tld_profile_add_region_group(filling->profile, &span->network));
    return find_thread(filling, label, &span->thread);
}

static tld_status add_inference(struct filling *filling, struct record *record)
{
    const struct extra *extra = extra_of(filling->trace, record);
    const bool finished = record->shape == SHAPE_WHOLE && !extra->unfinished && !extra->failed;
    tld_span span;
    TLD_TRY(start_span(filling, record, &span));
    TLD_TRY(tld_profile_add_inference(filling->profile, &span, finished, &record->inference));
    filling->profile->inferences.at[record->inference].failed = extra->failed;
    filling->profile->inferences.at[record->inference].asynchronous = extra->asynchronous;
    filling->unfinished += !finished;
    return tld_map_put(&filling->inference_by_number,
                       number_key(span.network, extra->inference_number), record->inference + 1)
               ? TLD_OK
               : TLD_E_MEMORY;
}

struct numbered {
    uint64_t number;
    struct record *record;
};

static int compare_numbered(const void *left, const void *right)
{
    const struct numbered *a = left;
    const struct numbered *b = right;
    return a->number != b->number ? TLD_ORDER(a->number, b->number)
                                  : TLD_ORDER(b->record, a->record);
}

/* By the numbers that our export gave them, and otherwise by time. */
static tld_status add_inferences(struct filling *filling)
{
    const struct trace *trace = filling->trace;
    TLD_ARRAY(struct numbered) list = {0};
    tld_status status = TLD_OK;
    for (size_t i = 0; i < trace->records.count && status == TLD_OK; i++) {
        struct record *record = &trace->records.at[i];
        const struct label *label = &trace->labels.at[record->label];
        const uint64_t number = number_key(label->is_exported ? label->network : TLD_NONE,
                                           extra_of(trace, record)->inference_number);
        if (record->is_inference && !TLD_APPEND(list, (struct numbered){number, record}))
            status = TLD_E_MEMORY;
    }
    if (list.count > 0)
        qsort(list.at, list.count, sizeof *list.at, compare_numbered);
    for (size_t i = 0; i < list.count && status == TLD_OK; i++)
        status = add_inference(filling, list.at[i].record);
    free(list.at);
    return status;
}

/* An inference whose end is unknown holds all that follows it. */
static bool may_hold(const tld_profile *profile, tld_id id, const tld_span *span)
{
    if (id == TLD_NONE)
        return false;
    const tld_inference *inference = &profile->inferences.at[id];
    return inference->span.network == span->network &&
           (!tld_inference_counts(inference) ||
            span->start <= inference->span.start + inference->span.duration);
}

static tld_id find_inference(const struct filling *filling, const struct record *record,
                             const struct track *track, const tld_span *span)
{
    const uint32_t number = extra_of(filling->trace, record)->inference_number;
    if (number != TLD_NONE)
        return tld_map_get(&filling->inference_by_number, number_key(span->network, number)) - 1;
    if (may_hold(filling->profile, track->inference, span))
        return track->inference;
    const tld_id latest = filling->latest[span->network] - 1;
    return may_hold(filling->profile, latest, span) ? latest : TLD_NONE;
}

static bool is_inside(const struct record *record, const struct enclosure *outer)
{
    if (record->start >= outer->end)
        return record->start == outer->end && record->duration == 0 &&
               record->order < outer->end_order;
    return record->shape == SHAPE_UNFINISHED ||
           record->start + record->duration - TLD_MIN(record->duration, ROUNDING) <= outer->end;
}

/* The innermost slice around `record`, or NULL. Those that are over leave the track. */
static const struct enclosure *find_enclosure(struct track *track, const struct record *record)
{
    for (; !record->is_async && track->open.count > 0; track->open.count--)
        if (is_inside(record, &track->open.at[track->open.count - 1]))
            return &track->open.at[track->open.count - 1];
    return NULL;
}

static tld_status find_layer(const struct filling *filling, struct label *label,
                             const struct enclosure *outer, tld_span *span)
{
    tld_profile *profile = filling->profile;
    if (label->role == ROLE_LAYER) {
        TLD_TRY(tld_profile_add_layer(profile, span->network, label->name, label->backend,
                                      &label->layer));
        span->layer = label->layer;
        return tld_profile_describe_layer(profile, label->layer, &label->details);
    }
    tld_id parent = TLD_NONE;
    if (outer && profile->layers.at[outer->layer].network == span->network)
        parent = outer->layer;
    else if (span->network == profile->region_group)
        TLD_TRY(trace_process_region(filling->trace,
                                     filling->trace->tracks.at[label->track].process, &parent));
    TLD_TRY(tld_profile_add_region(profile, span->network, parent,
                                   *label->name ? label->name : TLD_UNNAMED, &span->layer));
    if (label->is_exported)
        label->layer = span->layer;
    return TLD_OK;
}

static tld_status add_span(const struct filling *filling, const struct record *record,
                           const tld_span *span)
{
    const struct extra *extra = extra_of(filling->trace, record);
    if (record->shape == SHAPE_UNFINISHED)
        return tld_profile_add_unfinished(filling->profile, span->network);
    if (span->layer == TLD_NONE)
        TLD_TRY(tld_profile_explain_unattributed(filling->profile, span->network,
                                                 "the exported capture did not say whose it is"));
    TLD_TRY(tld_profile_add_span(filling->profile, span));
    for (size_t i = 0; i < extra->kernel_count; i++) {
        const struct kernel *kernel = &filling->trace->kernels.at[extra->first_kernel + i];
        TLD_TRY(tld_profile_add_kernel_run(filling->profile, kernel->name, kernel->duration));
    }
    return TLD_OK;
}

static tld_status add_slice(struct filling *filling, const struct record *record)
{
    struct label *label = &filling->trace->labels.at[record->label];
    struct track *track = &filling->trace->tracks.at[label->track];
    if (record->is_inference) {
        track->inference = record->inference;
        filling->latest[label->network] = record->inference + 1;
        return TLD_OK;
    }
    const struct enclosure *outer = find_enclosure(track, record);
    if (track->open.count >= DEEPEST_REGION || filling->profile->layers.count > MOST_NAMES) {
        filling->past_limits++;
        return TLD_OK;
    }
    tld_span span;
    TLD_TRY(start_span(filling, record, &span));
    span.inference = find_inference(filling, record, track, &span);
    if (span.layer == TLD_NONE && label->role != ROLE_UNATTRIBUTED)
        TLD_TRY(find_layer(filling, label, outer, &span));
    TLD_TRY(add_span(filling, record, &span));
    if (record->is_async || span.layer == TLD_NONE)
        return TLD_OK;
    const uint64_t end = TLD_MIN(span.start + span.duration, outer ? outer->end : UINT64_MAX);
    return TLD_APPEND(track->open, (struct enclosure){end, record->end_order, span.layer})
               ? TLD_OK
               : TLD_E_MEMORY;
}

/* Gives back the room of the records that are done, so that it and the spans do not add up. */
static void release_records(struct trace *trace)
{
    const size_t count = trace->records.count;
    if (count == 0 || trace->records.capacity - count < TLD_MAX(RELEASE_STEP, count / 16))
        return;
    struct record *smaller = realloc(trace->records.at, count * sizeof *smaller);
    if (smaller) {
        trace->records.at = smaller;
        trace->records.capacity = count;
    }
}

static tld_status report_losses(const struct filling *filling)
{
    const struct trace *trace = filling->trace;
    if (filling->unfinished > 0 && !trace->noted[TLD_RULE_UNFINISHED_INFERENCE] &&
        !trace->noted[TLD_RULE_FAILED_INFERENCE] && !trace->noted[TLD_RULE_LOST_PACKETS])
        TLD_TRY(tld_report(trace->problems, TLD_RULE_UNFINISHED_INFERENCE, TLD_NO_OFFSET,
                           "%" PRIu64 " inference%s did not finish, and no statistic counts %s",
                           filling->unfinished, tld_plural(filling->unfinished),
                           filling->unfinished == 1 ? "it" : "them"));
    if (filling->past_limits == 0)
        return TLD_OK;
    return tld_report(trace->problems, TLD_RULE_LIMIT, TLD_NO_OFFSET,
                      "left out %" PRIu64 " slice%s past the limit of %d levels or %d regions",
                      filling->past_limits, tld_plural(filling->past_limits), DEEPEST_REGION,
                      MOST_NAMES);
}

static tld_status fill(struct filling *filling)
{
    struct trace *trace = filling->trace;
    for (size_t i = 0; i < trace->tracks.count; i++)
        filling->numbers_threads |=
            *trace->tracks.at[i].tid && !tld_parse_number(trace->tracks.at[i].tid, &(uint64_t){0});
    for (size_t i = 0; i < trace->records.count; i++)
        trace->records.at[i].is_inference =
            trace->labels.at[trace->records.at[i].label].role == ROLE_INFERENCE;
    release_records(trace);
    if (trace->records.count > 0)
        qsort(trace->records.at, trace->records.count, sizeof(struct record), compare_records);
    TLD_TRY(add_inferences(filling));
    while (trace->records.count > 0) {
        TLD_TRY(add_slice(filling, &trace->records.at[--trace->records.count]));
        release_records(trace);
    }
    return report_losses(filling);
}

tld_status add_slices(struct trace *trace)
{
    /* The group of regions may be one more network. */
    struct filling filling = {trace, trace->profile,
                              .latest = calloc(trace->profile->networks.count + 1, sizeof(tld_id))};
    const tld_status status = filling.latest ? fill(&filling) : TLD_E_MEMORY;
    free(filling.latest);
    tld_map_free(&filling.inference_by_number);
    return status;
}
