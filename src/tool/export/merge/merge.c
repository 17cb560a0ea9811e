#include "export/merge/merge.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "common/clock.h"
#include "profile/stats.h"

/* Between a timeline that is moved and the one before it. */
#define GAP TLD_MILLISECOND

static tld_status name_member(struct merge *merge, struct member *member, const struct run *run)
{
    char *name;
    member->name = run->capture->name;
    if (run->capture->runs.count == 1)
        return TLD_OK;
    if (asprintf(&name, "%s, stream %u", run->capture->name, run->stream.number) < 0)
        return TLD_E_MEMORY;
    member->name = tld_arena_string(&merge->text, name);
    free(name);
    return member->name ? TLD_OK : TLD_E_MEMORY;
}

static tld_status copy_notes(struct member *member, const struct run *run)
{
    const struct problem_log *all = &run->capture->problems;
    for (size_t i = 0; i < all->items.count; i++) {
        const struct logged_problem *item = &all->items.at[i];
        if (!item->stream || item->stream == &run->stream)
            TLD_TRY(problem_log_keep(&member->notes, item->stream, &item->problem));
    }
    member->own_notes = member->notes.items.count;
    return TLD_OK;
}

tld_status merge_add(struct merge *merge, const struct run *run)
{
    const unsigned number = (unsigned)merge->members.count + 1;
    if (number > MOST_MERGED)
        return TLD_E_LIMIT;
    if (!TLD_APPEND(merge->members, (struct member){number}))
        return TLD_E_MEMORY;
    struct member *member = &merge->members.at[number - 1];
    TLD_TRY(name_member(merge, member, run));
    TLD_TRY(copy_notes(member, run));
    return timing_read(&member->timing, run);
}

uint64_t merged_time(const struct member *member, uint64_t time)
{
    return tld_add_capped(readings_convert(member->tie.readings, time), member->moved);
}

static bool is_taken(const struct merge *merge, uint32_t pid)
{
    for (size_t i = 0; i < merge->members.count; i++)
        if (merge->members.at[i].pid == pid)
            return true;
    return false;
}

/* Perfetto takes 0 for the kernel's idle task. Here it means that none is given yet. */
static void give_pids(struct merge *merge)
{
    struct member *members = merge->members.at;
    uint32_t spare = 1;
    for (size_t i = 0; i < merge->members.count; i++) {
        const uint32_t own = members[i].timing.run->stream.metadata.pid;
        members[i].pid = is_taken(merge, own) ? 0 : own;
    }
    for (size_t i = 0; i < merge->members.count; i++)
        for (; members[i].pid == 0; spare++)
            members[i].pid = is_taken(merge, spare) ? 0 : spare;
}

/* By producer, and then by start, so that a run which overlaps two others can join them. */
static int compare_members(const void *left, const void *right)
{
    const struct member *a = *(const struct member *const *)left;
    const struct member *b = *(const struct member *const *)right;
    if (a->timing.producer != b->timing.producer)
        return TLD_ORDER(a->timing.producer, b->timing.producer);
    if (a->timing.extent.start != b->timing.extent.start)
        return TLD_ORDER(a->timing.extent.start, b->timing.extent.start);
    return TLD_ORDER(a->number, b->number);
}

/* Of the members before `place`, any whose own times are those of its timeline can be the host. */
static tld_status find_host(struct member *const *order, size_t place)
{
    struct member *guest = order[place];
    for (size_t i = 0; i < place; i++) {
        struct tie tie = {EVIDENCE_NONE};
        if (!order[i]->tie.readings)
            TLD_TRY(weigh_evidence(&tie, &guest->timing, &order[i]->timing));
        if (tie.evidence > guest->tie.evidence) {
            guest->tie = tie;
            guest->host = order[i];
        }
    }
    return TLD_OK;
}

static tld_status find_timelines(struct merge *merge, struct member **order)
{
    for (size_t i = 0; i < merge->members.count; i++)
        order[i] = &merge->members.at[i];
    qsort((void *)order, merge->members.count, sizeof(struct member *), compare_members);
    for (size_t i = 0; i < merge->members.count; i++) {
        TLD_TRY(find_host(order, i));
        if (aligns(order[i]->tie.evidence))
            order[i]->timeline = order[i]->host->timeline;
        else if (!extent_is_empty(order[i]->timing.extent))
            order[i]->timeline = ++merge->timelines;
    }
    return TLD_OK;
}

static struct extent extent_on_timeline(const struct member *member)
{
    return extent_convert(member->tie.readings, member->timing.extent);
}

/* A timeline stays where it is unless it would overlap an earlier one. It then goes after all. */
static void keep_apart(struct merge *merge, struct extent *extents)
{
    struct member *members = merge->members.at;
    uint64_t last = 0;
    for (unsigned timeline = 0; timeline <= merge->timelines; timeline++)
        extents[timeline] = NO_EXTENT;
    for (size_t i = 0; i < merge->members.count; i++) {
        struct extent *extent = &extents[members[i].timeline];
        *extent = extent_union(*extent, extent_on_timeline(&members[i]));
        last = TLD_MAX(last, extent->end);
    }
    for (unsigned timeline = 2; timeline <= merge->timelines; timeline++) {
        bool collides = false;
        for (unsigned earlier = 1; earlier < timeline; earlier++)
            collides |= extents_overlap(extents[earlier], extents[timeline]);
        if (!collides)
            continue;
        const uint64_t moved = tld_add_capped(last, GAP) - extents[timeline].start;
        last = tld_add_capped(extents[timeline].end, moved);
        extents[timeline] = NO_EXTENT;
        for (size_t i = 0; i < merge->members.count; i++)
            if (members[i].timeline == timeline)
                members[i].moved = moved;
    }
}

static bool has_company(const struct merge *merge, const struct member *member)
{
    for (size_t i = 0; i < merge->members.count; i++) {
        const struct member *other = &merge->members.at[i];
        if (other != member && other->timeline == member->timeline &&
            extents_overlap(extent_on_timeline(other), extent_on_timeline(member)))
            return true;
    }
    return false;
}

static tld_status keep_note(void *notes, const tld_problem *problem)
{
    return problem_log_keep(notes, NULL, problem);
}

static tld_status explain_unaligned(const struct member *member, const tld_problem_sink *sink)
{
    static const char *const causes[] = {
        [EVIDENCE_OTHER_TIME] = "they are not from the same time",
        [EVIDENCE_OTHER_HOST] = "they came from different addresses",
        [EVIDENCE_OTHER_BOOT] = "they are from different boots, machines or time namespaces",
        [EVIDENCE_OTHER_RUN] = "their times overlap, but they seem to be of different runs",
        [EVIDENCE_UNKNOWN_CLOCK] = "the clock of one is not known, and their times do not show it",
        [EVIDENCE_NO_READINGS] = "one is on CLOCK_MONOTONIC and one on CLOCK_MONOTONIC_RAW, and no "
                                 "trace of that run has readings of both",
        [EVIDENCE_CROSSING] = "on one thread their spans would overlap without nesting, so they "
                              "are not of the same run",
    };
    char fate[2 * TLD_NUMBER_SIZE] = "keeps its own times";
    if (member->moved > 0)
        (void)snprintf(fate, sizeof fate, "is put %s later, clear of the rest",
                       tld_duration_text(member->moved).text);
    return tld_report(sink, TLD_RULE_UNALIGNED_CLOCK, TLD_NO_OFFSET,
                      "cannot be aligned with %s: %s; it %s, and its distance from the others "
                      "means nothing",
                      tld_brief(member->host->name).text, causes[member->tie.evidence], fate);
}

static tld_status explain(const struct merge *merge, struct member *member)
{
    const tld_problem_sink sink = {keep_note, &member->notes};
    if (!member->host)
        return TLD_OK;
    if (!aligns(member->tie.evidence))
        return explain_unaligned(member, &sink);
    if (member->tie.evidence == EVIDENCE_ASSUMED)
        return tld_report(&sink, TLD_RULE_ASSUMED_CLOCK, TLD_NO_OFFSET,
                          "is put beside %s, which is right only if both ran on one machine in "
                          "one boot; nothing in them shows that",
                          tld_brief(member->host->name).text);
    if (has_company(merge, member))
        return TLD_OK;
    return tld_report(&sink, TLD_RULE_OTHER_TIME, TLD_NO_OFFSET,
                      "is from the same boot as %s, but not from the same time",
                      tld_brief(member->host->name).text);
}

tld_status merge_align(struct merge *merge)
{
    const size_t count = merge->members.count;
    struct member **order = (struct member **)calloc(count + 1, sizeof(struct member *));
    struct extent *extents = calloc(count + 1, sizeof *extents);
    tld_status status = order && extents ? find_timelines(merge, order) : TLD_E_MEMORY;
    if (status == TLD_OK)
        keep_apart(merge, extents);
    for (size_t i = 0; i < count && status == TLD_OK; i++)
        status = explain(merge, &merge->members.at[i]);
    give_pids(merge);
    free((void *)order);
    free(extents);
    return status;
}

void merge_free(struct merge *merge)
{
    for (size_t i = 0; i < merge->members.count; i++) {
        timing_free(&merge->members.at[i].timing);
        problem_log_free(&merge->members.at[i].notes);
    }
    free(merge->members.at);
    tld_arena_free(&merge->text);
}
