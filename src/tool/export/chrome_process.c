#include "export/chrome_process.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "common/chrome_events.h"
#include "export/chrome_slices.h"
#include "profile/stats.h"

struct lane {
    tld_chrome_track track;
    TLD_ARRAY(const tld_span *) open; /* the slices that have begun, outermost first */
    const tld_inference *inference;   /* the last to begin, or NULL */
};

struct trace {
    tld_writer *out;
    const tld_profile *profile;
    struct chrome_process *process;
    struct slice_texts texts;
    struct lane *lanes; /* one for each thread, and a last one for spans with none */
    const tld_span **spans;
    const tld_span **inferences;
};

static uint64_t end_of(const tld_span *span)
{
    return tld_add_capped(span->start, span->duration);
}

static uint64_t shown(const struct trace *trace, uint64_t time)
{
    return trace->process->member ? merged_time(trace->process->member, time) : time;
}

/* By start, and then the longer first, so that a span comes before those nested in it. */
static int compare_extents(const tld_span *a, const tld_span *b)
{
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return TLD_ORDER(b->duration, a->duration);
}

/* Ties go by layer, as a parent's id is below its children's. Adding 1 puts TLD_NONE first. */
static int compare_spans(const void *left, const void *right)
{
    const tld_span *a = *(const tld_span *const *)left;
    const tld_span *b = *(const tld_span *const *)right;
    const int order = compare_extents(a, b);
    if (order != 0)
        return order;
    if (a->layer != b->layer)
        return (tld_id)(a->layer + 1) < (tld_id)(b->layer + 1) ? -1 : 1;
    return TLD_ORDER(a, b);
}

/* Sorted, NULL-terminated pointers to items whose first member is a span. NULL without memory. */
static const tld_span **list_in_order(const void *items, size_t count, size_t item_size)
{
    const tld_span **list = (const tld_span **)calloc(count + 1, sizeof(const tld_span *));
    if (!list)
        return NULL;
    bool ordered = true;
    for (size_t i = 0; i < count; i++) {
        list[i] = (const void *)((const char *)items + i * item_size);
        if (ordered && i > 0)
            ordered = compare_spans((const void *)&list[i - 1], (const void *)&list[i]) < 0;
    }
    if (!ordered)
        qsort((void *)list, count, sizeof(const tld_span *), compare_spans);
    return list;
}

/* Names the lane's track when it is first used. */
static struct lane *lane_of(const struct trace *trace, const tld_span *span)
{
    const size_t thread = TLD_MIN(span->thread, trace->profile->threads.count);
    struct lane *lane = &trace->lanes[thread];
    if (lane->track.tid != 0)
        return lane;
    char name[TLD_NUMBER_SIZE] = "unknown thread";
    if (thread < trace->profile->threads.count)
        (void)snprintf(name, sizeof name, "thread %" PRIu64, trace->profile->threads.at[thread].id);
    lane->track =
        (tld_chrome_track){trace->process->pid, trace->process->tids + (uint32_t)thread + 1};
    tld_chrome_thread_name(trace->out, lane->track, name);
    return lane;
}

static const tld_span *innermost(const struct lane *lane)
{
    return lane->open.count > 0 ? lane->open.at[lane->open.count - 1] : NULL;
}

static void end_innermost(const struct trace *trace, struct lane *lane)
{
    tld_chrome_end(trace->out, lane->track,
                   shown(trace, end_of(lane->open.at[--lane->open.count])));
}

static bool is_parent(const tld_profile *profile, const tld_span *parent, const tld_span *span)
{
    if (parent->layer != TLD_NONE)
        return span->layer != TLD_NONE && profile->layers.at[span->layer].parent == parent->layer;
    return span->inference != TLD_NONE && parent == &profile->inferences.at[span->inference].span;
}

/* A span of no length at the very end of its parent is still inside it. */
static bool is_over(const tld_profile *profile, const tld_span *open, const tld_span *next)
{
    return end_of(open) <= next->start &&
           !(end_of(open) == end_of(next) && is_parent(profile, open, next));
}

/* For a slice that overlaps another without nesting in it, which a track cannot show. */
static void put_async(struct trace *trace, tld_chrome_track track, struct slice slice)
{
    const uint64_t id = ++trace->process->async_ids;
    tld_chrome_async(trace->out, track, shown(trace, slice.span->start), id, false);
    describe_slice(trace->out, &trace->texts, slice);
    tld_chrome_async(trace->out, track, shown(trace, end_of(slice.span)), id, true);
    describe_slice(trace->out, &trace->texts, slice);
}

/* Whether a reader can tell the span's inference, or that it has none, from the track alone. */
static bool shows_inference(const tld_profile *profile, const struct lane *lane,
                            const tld_span *span)
{
    if (span->inference == TLD_NONE)
        return profile->networks.at[span->network].inference_count == 0;
    return lane->inference == &profile->inferences.at[span->inference] &&
           span->start < end_of(&lane->inference->span);
}

static tld_status put_slice(struct trace *trace, struct slice slice)
{
    const tld_span *span = slice.span;
    struct lane *lane = lane_of(trace, span);
    if (slice.inference)
        lane->inference = slice.inference;
    else
        slice.names_inference = !shows_inference(trace->profile, lane, span);
    while (innermost(lane) && is_over(trace->profile, innermost(lane), span))
        end_innermost(trace, lane);

    if (innermost(lane) && end_of(innermost(lane)) < end_of(span)) {
        put_async(trace, lane->track, slice);
        return trace->out->status;
    }
    const bool is_instant =
        slice.inference &&
        (!slice.inference->finished || slice.inference->asynchronous || slice.inference->untimed);
    if (!is_instant && !TLD_APPEND(lane->open, span))
        return TLD_E_MEMORY;
    tld_chrome_begin(trace->out, lane->track, shown(trace, span->start), is_instant);
    describe_slice(trace->out, &trace->texts, slice);
    return trace->out->status;
}

static bool is_skipped(const tld_profile *profile, struct slice slice)
{
    if (slice.inference)
        return slice.inference->skipped;
    return slice.span->inference != TLD_NONE &&
           profile->inferences.at[slice.span->inference].skipped;
}

/* Merges the two lists. An inference goes before a span of the same extent. */
static tld_status put_slices(struct trace *trace)
{
    const tld_span **span = trace->spans;
    const tld_span **inference = trace->inferences;
    while (*span || *inference) {
        struct slice slice = {0};
        if (*inference && (!*span || compare_extents(*inference, *span) <= 0)) {
            slice.span = *inference++;
            slice.inference = (const tld_inference *)slice.span;
        } else {
            slice.span = *span++;
        }
        if (!is_skipped(trace->profile, slice))
            TLD_TRY(put_slice(trace, slice));
    }
    for (size_t i = 0; i <= trace->profile->threads.count; i++)
        while (innermost(&trace->lanes[i]))
            end_innermost(trace, &trace->lanes[i]);
    return TLD_OK;
}

/* Values that cannot be scaled are shown as they were sent, and so without their units. */
static void put_series(const struct trace *trace, const tld_series *series)
{
    const bool scales = isfinite((double)series->max * series->multiplier);
    for (size_t i = 0; series->is_timed && i < series->point_count; i++) {
        const tld_point *point = &series->points[i];
        const uint64_t time = shown(trace, point->timestamp);
        if (scales && series->multiplier != 1)
            tld_chrome_real_counter(trace->out, trace->process->pid, time, series->name,
                                    series->units, (double)point->value * series->multiplier);
        else
            tld_chrome_counter(trace->out, trace->process->pid, time, series->name,
                               scales ? series->units : NULL, point->value);
    }
}

static tld_status put_trace(struct trace *trace)
{
    const tld_profile *profile = trace->profile;
    if (!trace->lanes || !trace->spans || !trace->inferences)
        return TLD_E_MEMORY;
    TLD_TRY(slice_texts_init(&trace->texts, profile));
    TLD_TRY(put_slices(trace));
    for (size_t id = 0; id < profile->series.count; id++)
        put_series(trace, &profile->series.at[id]);
    trace->process->tids += (uint32_t)profile->threads.count + 1;
    return trace->out->status;
}

tld_status put_chrome_process(tld_writer *out, const tld_profile *profile,
                              struct chrome_process *process)
{
    struct trace trace = {
        .out = out,
        .profile = profile,
        .process = process,
        .lanes = calloc(profile->threads.count + 1, sizeof *trace.lanes),
        .spans = list_in_order(profile->spans.at, profile->spans.count, sizeof(tld_span)),
        .inferences =
            list_in_order(profile->inferences.at, profile->inferences.count, sizeof(tld_inference)),
    };
    const tld_status status = put_trace(&trace);
    for (size_t i = 0; trace.lanes && i <= profile->threads.count; i++)
        free((void *)trace.lanes[i].open.at);
    free(trace.lanes);
    free((void *)trace.spans);
    free((void *)trace.inferences);
    slice_texts_free(&trace.texts);
    return status;
}
