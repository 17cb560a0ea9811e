#include "trace/replay.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_UNPAIRED_NAMED = 5,
    DEEPEST_DURATION = 16
};

/* These problems are the program's and not a capture's, so they are none of check's rules. */
TLD_PRINTF(4, 5)
static void tell(const tld_replay *replay, tld_severity severity, const char *rule,
                 const char *format, ...)
{
    char message[TLD_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (replay->problems.fn)
        (void)replay->problems.fn(replay->problems.user,
                                  &(tld_problem){severity, rule, TLD_NO_OFFSET, message});
}

static void check(tld_replay *replay, tld_status status)
{
    if (status == TLD_OK || replay->status != TLD_OK)
        return;
    replay->status = status;
    tell(replay, TLD_ERROR, "not-recorded", "the rest of the trace is lost: %s",
         status == TLD_E_WRITE && errno ? strerror(errno) : tld_status_text(status));
}

static void tell_unpaired(tld_replay *replay, const char *label, const char *what)
{
    if (replay->unpaired++ < MOST_UNPAIRED_NAMED)
        tell(replay, TLD_WARNING, "unpaired", "unpaired duration '%.200s': %s on its thread", label,
             what);
}

static const char *label_at(const tld_open_list *list, size_t index)
{
    return (const char *)list->labels.at + list->regions.at[index].label;
}

static void emit(tld_replay *replay, const tld_strand *strand, const tld_open_list *list,
                 size_t index, tld_edge edge, uint64_t time)
{
    const tld_open_region *open = &list->regions.at[index];
    const tld_trace_event event = {
        edge,         label_at(list, index),  time, strand->thread_id, open->region,
        open->parent, list == &strand->nested};
    if (replay->status == TLD_OK && replay->recorder.event)
        check(replay, replay->recorder.event(replay->recorder.user, &event));
}

static void forget(tld_open_list *list, size_t index)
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

static void begin(tld_replay *replay, tld_strand *strand, tld_open_list *list,
                  const tld_record *record, const char *label)
{
    /* Durations that keep overlapping, or are never ended, would otherwise nest without end. */
    const tld_open_region scope = newest_in(&strand->nested);
    const tld_open_region duration = newest_in(&strand->manual);
    const bool in_duration = duration.region > scope.region && duration.depth < DEEPEST_DURATION;
    const uint32_t manual_depth = in_duration ? duration.depth + 1 : 1;
    const tld_open_region open = {++replay->regions, in_duration ? duration.region : scope.region,
                                  list == &strand->manual ? manual_depth : record->depth,
                                  list->labels.count};
    if (tld_bytes_append(&list->labels, label, strlen(label) + 1) &&
        TLD_APPEND(list->regions, open))
        emit(replay, strand, list, list->regions.count - 1, TLD_BEGIN, record->timestamp);
    else
        check(replay, TLD_E_MEMORY);
}

/* Going by depth also ends the regions that a longjmp() has left. */
static void end_nested(tld_replay *replay, tld_strand *strand, uint32_t depth, uint64_t time)
{
    tld_open_list *list = &strand->nested;
    while (list->regions.count > 0 && list->regions.at[list->regions.count - 1].depth >= depth) {
        emit(replay, strand, list, list->regions.count - 1, TLD_END, time);
        forget(list, list->regions.count - 1);
    }
}

static void end_manual(tld_replay *replay, tld_strand *strand, const char *label, uint64_t time)
{
    tld_open_list *list = &strand->manual;
    for (size_t i = list->regions.count; i-- > 0;) {
        if (strcmp(label_at(list, i), label) == 0) {
            emit(replay, strand, list, i, TLD_END, time);
            forget(list, i);
            return;
        }
    }
    tell_unpaired(replay, label, "it ends but never began");
}

static void begin_manual(tld_replay *replay, tld_strand *strand, const tld_record *record,
                         const char *label)
{
    if (strand->manual.regions.count == TLD_MAX_DURATIONS) {
        tell_unpaired(replay, label_at(&strand->manual, 0), "too many others are open");
        forget(&strand->manual, 0);
    }
    begin(replay, strand, &strand->manual, record, label);
}

static void replay_record(tld_replay *replay, tld_strand *strand, const tld_record *record)
{
    const char *label = (const char *)(record + 1);
    switch (record->type) {
    case TLD_NESTED_BEGIN:
        end_nested(replay, strand, record->depth, record->timestamp);
        begin(replay, strand, &strand->nested, record, label);
        break;
    case TLD_NESTED_END:
        if (record->depth > 0)
            end_nested(replay, strand, record->depth, record->timestamp);
        else
            tell_unpaired(replay, label, "it ends but never began");
        break;
    case TLD_MANUAL_BEGIN:
        begin_manual(replay, strand, record, label);
        break;
    case TLD_MANUAL_END:
        end_manual(replay, strand, label, record->timestamp);
        break;
    default:
        if (replay->status == TLD_OK && replay->recorder.usage)
            check(replay,
                  replay->recorder.usage(replay->recorder.user, (const tld_usage *)(record + 1)));
    }
}

void tld_replay_records(tld_replay *replay, tld_strand *strand, const unsigned char *data,
                        size_t size)
{
    for (size_t at = 0; at < size;) {
        const tld_record *record = (const void *)(data + at);
        if (record->cut && !replay->has_cut)
            tell(replay, TLD_WARNING, "long-label", "labels were cut to %d bytes", TLD_MAX_LABEL);
        replay->has_cut |= record->cut;
        replay_record(replay, strand, record);
        at += record->size;
    }
}

static void free_list(tld_open_list *list)
{
    free(list->regions.at);
    free(list->labels.at);
}

/* A scope ends with its thread or program. A manual duration is left open, as it was. */
void tld_replay_thread_end(tld_replay *replay, tld_strand *strand, uint64_t time)
{
    end_nested(replay, strand, 0, time);
    for (size_t i = 0; i < strand->manual.regions.count; i++)
        tell_unpaired(replay, label_at(&strand->manual, i), "it began but never ended");
    free_list(&strand->nested);
    free_list(&strand->manual);
    free(strand);
}

void tld_replay_flush(tld_replay *replay)
{
    if (replay->status == TLD_OK && replay->recorder.flush)
        check(replay, replay->recorder.flush(replay->recorder.user));
}

void tld_replay_close(tld_replay *replay, uint64_t dropped)
{
    if (replay->unpaired > MOST_UNPAIRED_NAMED)
        tell(replay, TLD_WARNING, "unpaired", "%" PRIu64 " unpaired durations in all",
             replay->unpaired);
    if (replay->recorder.close)
        check(replay, replay->recorder.close(replay->recorder.user));
    if (dropped == 0)
        return;
    tell(replay, TLD_ERROR, "dropped",
         "events were dropped %" PRIu64 " time%s, for want of memory or a thread", dropped,
         tld_plural(dropped));
    replay->status = replay->status == TLD_OK ? TLD_E_MEMORY : replay->status;
}
