#include "trace/replay.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "trace/pages.h"

enum {
    MOST_UNPAIRED_NAMED = 5,
    DEEPEST_DURATION = 16
};

/* These problems are the traced program's, so their rules are not among those of `check`. */
TLD_PRINTF(4, 5)
static void report(const tld_replay *replay, tld_severity severity, const char *rule,
                   const char *format, ...)
{
    char message[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(message, sizeof message, format);
    if (replay->problems.fn)
        (void)replay->problems.fn(replay->problems.user,
                                  &(tld_problem){severity, rule, TLD_NO_OFFSET, message});
}

static bool is_first(bool *happened)
{
    const bool first = !*happened;
    *happened = true;
    return first;
}

static void check(tld_replay *replay, tld_status status)
{
    if (status == TLD_OK || replay->status != TLD_OK)
        return;
    replay->status = status;
    report(replay, TLD_ERROR, "not-recorded", "the rest of the trace is lost: %s",
           status == TLD_E_WRITE && errno ? strerror(errno) : tld_status_text(status));
}

static void report_unpaired(tld_replay *replay, const char *label, const char *what)
{
    if (replay->unpaired++ < MOST_UNPAIRED_NAMED)
        report(replay, TLD_WARNING, "unpaired", "unpaired duration '%.200s': %s on its thread",
               label, what);
}

static const char *label_at(const tld_open_list *list, size_t index)
{
    return (const char *)list->labels.at + list->regions.at[index].label;
}

static void count_step(tld_replay *replay)
{
    const size_t steps = atomic_load_explicit(&replay->steps, memory_order_relaxed);
    atomic_store_explicit(&replay->steps, steps + 1, memory_order_relaxed);
}

static void emit(tld_replay *replay, const tld_traced_thread *thread, const tld_open_list *list,
                 size_t index, tld_edge edge, uint64_t time)
{
    const tld_open_region *open = &list->regions.at[index];
    const tld_trace_event event = {
        edge,         label_at(list, index),  time, thread->thread_id, open->region,
        open->parent, list == &thread->nested};
    if (replay->status == TLD_OK && replay->recorder.event)
        check(replay, replay->recorder.event(replay->recorder.user, &event));
    count_step(replay);
}

static bool add_region(tld_open_list *list, tld_open_region open, const char *label)
{
    const size_t size = strlen(label) + 1;
    if (!TLD_PAGES_RESERVE(list->labels, list->labels.count + size) ||
        !TLD_PAGES_RESERVE(list->regions, list->regions.count + 1))
        return false;
    memcpy(list->labels.at + list->labels.count, label, size);
    list->labels.count += size;
    list->regions.at[list->regions.count++] = open;
    return true;
}

static void remove_region(tld_open_list *list, size_t index)
{
    const size_t start = list->regions.at[index].label;
    if (index + 1 == list->regions.count--) {
        list->labels.count = start;
        return;
    }
    const size_t size = list->regions.at[index + 1].label - start;
    list->labels.count -= size;
    memmove(list->labels.at + start, list->labels.at + start + size, list->labels.count - start);
    for (size_t i = index; i < list->regions.count; i++) {
        list->regions.at[i] = list->regions.at[i + 1];
        list->regions.at[i].label -= size;
    }
}

static tld_open_region newest_in(const tld_open_list *list)
{
    return list->regions.count ? list->regions.at[list->regions.count - 1] : (tld_open_region){0};
}

static void begin(tld_replay *replay, tld_traced_thread *thread, tld_open_list *list,
                  const tld_record *record, const char *label)
{
    /* Durations that keep overlapping, or are never ended, would otherwise nest without end. */
    const tld_open_region scope = newest_in(&thread->nested);
    const tld_open_region duration = newest_in(&thread->manual);
    const bool in_duration = duration.region > scope.region && duration.depth < DEEPEST_DURATION;
    const uint32_t manual_depth = in_duration ? duration.depth + 1 : 1;
    const tld_open_region open = {++replay->regions, in_duration ? duration.region : scope.region,
                                  list == &thread->manual ? manual_depth : record->depth,
                                  list->labels.count};
    if (add_region(list, open, label))
        emit(replay, thread, list, list->regions.count - 1, TLD_BEGIN, record->timestamp);
    else
        check(replay, TLD_E_MEMORY);
}

/* Ends every region at `depth` or deeper, including any that a longjmp() has skipped. */
static void end_nested(tld_replay *replay, tld_traced_thread *thread, uint32_t depth, uint64_t time)
{
    tld_open_list *list = &thread->nested;
    while (list->regions.count > 0 && list->regions.at[list->regions.count - 1].depth >= depth) {
        emit(replay, thread, list, list->regions.count - 1, TLD_END, time);
        remove_region(list, list->regions.count - 1);
    }
}

static void begin_nested(tld_replay *replay, tld_traced_thread *thread, const tld_record *record,
                         const char *label)
{
    const tld_open_list *list = &thread->nested;
    end_nested(replay, thread, record->depth, record->timestamp);
    /* A loop that longjmp()s out of regions piles them up. Those around the loop come first. */
    if (list->regions.count == TLD_MAX_NESTING) {
        if (is_first(&replay->warned_of_depth))
            report(replay, TLD_WARNING, "too-deep",
                   "%d regions were open on a thread, as when longjmp() keeps leaving '%.200s'; "
                   "the inner half were ended there, and their times are wrong",
                   TLD_MAX_NESTING, label_at(list, TLD_MAX_NESTING - 1));
        end_nested(replay, thread, list->regions.at[TLD_MAX_NESTING / 2].depth, record->timestamp);
    }
    begin(replay, thread, &thread->nested, record, label);
}

static void end_scope(tld_replay *replay, tld_traced_thread *thread, const tld_record *record)
{
    const tld_open_list *list = &thread->nested;
    if (newest_in(list).depth > record->depth && is_first(&replay->warned_of_skipping))
        report(
            replay, TLD_WARNING, "skipped-end",
            "the end of '%.200s' was skipped, as by longjmp(); such a region lasts until the one "
            "around it ends",
            label_at(list, list->regions.count - 1));
    end_nested(replay, thread, record->depth, record->timestamp);
}

static void end_manual(tld_replay *replay, tld_traced_thread *thread, const char *label,
                       uint64_t time)
{
    tld_open_list *list = &thread->manual;
    for (size_t i = list->regions.count; i-- > 0;) {
        if (strcmp(label_at(list, i), label) == 0) {
            emit(replay, thread, list, i, TLD_END, time);
            remove_region(list, i);
            return;
        }
    }
    report_unpaired(replay, label, "it ends but never began");
}

static void begin_manual(tld_replay *replay, tld_traced_thread *thread, const tld_record *record,
                         const char *label)
{
    if (thread->manual.regions.count == TLD_MAX_DURATIONS) {
        report_unpaired(replay, label_at(&thread->manual, 0), "too many others are open");
        remove_region(&thread->manual, 0);
    }
    begin(replay, thread, &thread->manual, record, label);
}

static void replay_record(tld_replay *replay, tld_traced_thread *thread, const tld_record *record)
{
    const char *label = (const char *)(record + 1);
    switch (record->type) {
    case TLD_NESTED_BEGIN:
        begin_nested(replay, thread, record, label);
        break;
    case TLD_NESTED_END:
        if (record->depth > 0)
            end_scope(replay, thread, record);
        else
            report_unpaired(replay, label, "it ends but never began");
        break;
    case TLD_MANUAL_BEGIN:
        begin_manual(replay, thread, record, label);
        break;
    case TLD_MANUAL_END:
        end_manual(replay, thread, label, record->timestamp);
        break;
    default:
        if (replay->status == TLD_OK && replay->recorder.usage)
            check(replay,
                  replay->recorder.usage(replay->recorder.user, (const tld_usage *)(record + 1)));
    }
}

void tld_replay_records(tld_replay *replay, tld_traced_thread *thread, const unsigned char *data,
                        size_t size)
{
    for (size_t at = 0; at < size;) {
        const tld_record *record = (const void *)(data + at);
        if (record->truncated && is_first(&replay->warned_of_truncation))
            report(replay, TLD_WARNING, "long-label", "labels were cut to %d bytes", TLD_MAX_LABEL);
        replay_record(replay, thread, record);
        at += record->size;
    }
}

static void free_list(tld_open_list *list)
{
    TLD_PAGES_RELEASE(list->regions);
    TLD_PAGES_RELEASE(list->labels);
}

/* A scope ends with its thread or program. A manual duration is left open, as it was. */
void tld_replay_thread_end(tld_replay *replay, tld_traced_thread *thread, uint64_t time)
{
    end_nested(replay, thread, 0, time);
    for (size_t i = 0; i < thread->manual.regions.count; i++)
        report_unpaired(replay, label_at(&thread->manual, i), "it began but never ended");
    free_list(&thread->nested);
    free_list(&thread->manual);
    tld_pages_free(thread, sizeof *thread);
}

void tld_replay_flush(tld_replay *replay)
{
    if (replay->status == TLD_OK && replay->recorder.flush)
        check(replay, replay->recorder.flush(replay->recorder.user));
}

void tld_replay_close(tld_replay *replay, uint64_t dropped)
{
    if (replay->unpaired > MOST_UNPAIRED_NAMED)
        report(replay, TLD_WARNING, "unpaired", "%" PRIu64 " unpaired durations in all",
               replay->unpaired);
    if (replay->recorder.close)
        check(replay, replay->recorder.close(replay->recorder.user));
    if (dropped == 0)
        return;
    report(replay, TLD_ERROR, "dropped",
           "events were dropped %" PRIu64 " time%s, for want of memory or a thread", dropped,
           tld_plural(dropped));
    replay->status = replay->status == TLD_OK ? TLD_E_MEMORY : replay->status;
}
