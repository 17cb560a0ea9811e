#include "check/guid_gaps.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Layers that were optimised away leave a gap of up to this before the first that is left. */
    LONGEST_LEAD = 1024,
    /* No thread gets this far ahead of the others' last GUID and sends only one message. */
    FAR_AHEAD = 4096,
    /* A packet has room for fewer GUIDs than this. */
    PACKET_OF_GUIDS = 512,
    /* In bytes: how far from a damaged packet its gap can show, with several threads. */
    NEARBY = 16 << 10,
    /* Of an endless stream: further losses count only in the estimate of missing inferences. */
    MOST_SETTLED_LOSSES = 10000,
    /* The starts just before a gap say how much of it may be asynchronous work. */
    STARTS_OF_CONTEXT = 64,
    /* One gap inside a packet could be a changed byte. */
    FEWEST_SHARED_GAPS = 2
};

/* The count did not really get that far, so later gaps must be measured from where it was. */
static bool take_back_leap(struct guid_gaps *gaps)
{
    if (gaps->jumps.count > 0 && gaps->jumps.at[gaps->jumps.count - 1].end == gaps->leap.end)
        gaps->jumps.count--;
    gaps->next = gaps->leap.first;
    gaps->resuming = gaps->resumed_at_leap;
    gaps->farthest_stray = TLD_MAX(gaps->farthest_stray, gaps->leap.end);
    const bool kept = TLD_APPEND(gaps->strays, gaps->leap);
    gaps->leap.end = 0;
    return kept;
}

bool guid_gaps_see(struct guid_gaps *gaps, tld_guid guid, const tld_parser *parser)
{
    if (guid < gaps->leap.end && gaps->next == gaps->leap.end + 1 && !take_back_leap(gaps))
        return false;
    if (guid < gaps->next || guid_is_hash(guid))
        return true;
    const tld_guid first = gaps->next;
    const bool resuming = gaps->resuming;
    gaps->next = guid + 1;
    gaps->resuming = false;
    if (guid - first < LONG_GAP)
        return true;
    /* Messages that waited for their directory come from packets before the latest. */
    const uint64_t offset = tld_parser_offset(parser);
    const bool is_in_packet = first > gaps->at_packet && offset > gaps->packet_offset;
    gaps->leap = (struct guid_range){first, guid, offset, is_in_packet};
    gaps->resumed_at_leap = resuming;
    return first == 0 || resuming || TLD_APPEND(gaps->jumps, gaps->leap);
}

bool guid_gaps_allow(struct guid_gaps *gaps, tld_guid first, tld_guid last)
{
    return first > last || guid_is_hash(last) ||
           TLD_APPEND(gaps->allowed, (struct guid_range){first, last + 1});
}

static int compare_firsts(const void *left, const void *right)
{
    const struct guid_range *a = left;
    const struct guid_range *b = right;
    return TLD_ORDER(a->first, b->first);
}

/* One pass through the jumps. They are in order, and so are the allowed ranges. */
struct search {
    const struct guid_gaps *gaps;
    const struct guid_table *guids;
    struct guid_usage usage;
    size_t passed;        /* allowed ranges */
    size_t passed_damage; /* unreadable places */
};

/* The first GUID from `guid` on that is not missing, or else `limit`. */
static tld_guid end_of_gap(const struct search *search, tld_guid guid, tld_guid limit)
{
    while (guid < limit && guid_table_get(search->guids, guid) == 0)
        guid++;
    return guid;
}

/* Where a long gap that starts at `first` stops being explained: at `first`, if it is not. */
static tld_guid explain_gap(struct search *search, tld_guid first)
{
    const struct guid_gaps *gaps = search->gaps;
    while (search->passed < gaps->allowed.count && gaps->allowed.at[search->passed].end <= first)
        search->passed++;
    if (search->passed < gaps->allowed.count) {
        const struct guid_range *next = &gaps->allowed.at[search->passed];
        if (next->first <= first || (next->first - first <= LONGEST_LEAD + LONG_GAP &&
                                     end_of_gap(search, first, next->first) == next->first))
            return next->end;
    }
    const uint64_t unsent = guid_usage_unsent(&search->usage, first);
    const tld_guid end = end_of_gap(search, first, first + unsent + 1);
    if (end - first > unsent)
        return first;
    guid_usage_spend(&search->usage, end - first);
    return end;
}

static bool holds_loss(struct search *search, const struct guid_range *jump)
{
    for (tld_guid guid = jump->first; guid < jump->end;) {
        tld_guid end = end_of_gap(search, guid, TLD_MIN(guid + LONG_GAP, jump->end));
        if (end - guid == LONG_GAP && (end = explain_gap(search, guid)) == guid)
            return true;
        guid = TLD_MAX(end, guid + 1);
    }
    return false;
}

static bool is_beside_damage(struct search *search, const struct guid_range *jump)
{
    const struct guid_gaps *gaps = search->gaps;
    for (; search->passed_damage < gaps->unreadable.count; search->passed_damage++) {
        const uint64_t place = gaps->unreadable.at[search->passed_damage];
        if (place + NEARBY >= jump->offset)
            return place <= jump->offset + NEARBY;
    }
    return false;
}

/* Free `search->usage` even after the error, which is TLD_E_MEMORY. */
static tld_status start_search(struct search *search, const struct guid_gaps *gaps,
                               const struct guid_table *guids)
{
    *search = (struct search){gaps, guids};
    if (gaps->allowed.count > 0)
        qsort(gaps->allowed.at, gaps->allowed.count, sizeof(struct guid_range), compare_firsts);
    return guid_usage_init(&search->usage, gaps->starts);
}

static void tally_gap(struct gap_tally *tally, const struct search *search,
                      const struct guid_range *jump, bool beside_damage)
{
    if (jump->is_in_packet && !beside_damage) {
        tally->in_packets++;
        tally->guids += jump->end - jump->first;
    }
    tally->threads = TLD_MAX(tally->threads, search->usage.threads);
}

/*
 * A lost packet leaves its gap between two others, unless it was another thread's. So if a lone
 * thread has gaps inside packets, their GUIDs went to another stream. A few of them show nothing,
 * since a second thread is never seen if its only packet was lost.
 */
static bool is_count_shared(struct gap_tally tally)
{
    return tally.threads == 1 && tally.in_packets >= FEWEST_SHARED_GAPS &&
           tally.guids >= PACKET_OF_GUIDS;
}

/* Besides damage: a stream's last GUID has none after it to show that the count got there. */
static bool may_be_changed_byte(const struct guid_gaps *gaps, const struct loss *loss)
{
    return loss->beside_damage || loss->end + 1 == gaps->next;
}

/* How many whole inferences the loss had room for, give or take an uneven `stride`. */
static uint64_t inferences_in(const struct guid_gaps *gaps, const struct loss *loss,
                              uint64_t stride)
{
    return stride && !may_be_changed_byte(gaps, loss)
               ? (loss->end - loss->first + stride / 8) / stride
               : 0;
}

static tld_status find_losses(struct search *search, struct guid_gaps *gaps, tld_guid end)
{
    const size_t known = gaps->losses.count;
    for (size_t i = 0; i < gaps->jumps.count && gaps->jumps.at[i].first < end; i++) {
        const struct guid_range *jump = &gaps->jumps.at[i];
        const struct loss loss = {jump->first, jump->end, jump->offset,
                                  is_beside_damage(search, jump)};
        if (!holds_loss(search, jump))
            continue;
        tally_gap(&gaps->tally, search, jump, loss.beside_damage);
        if (!TLD_APPEND(gaps->losses, loss))
            return TLD_E_MEMORY;
    }
    const uint64_t stride = guid_usage_stride(&search->usage, gaps->losses.at, gaps->losses.count);
    for (size_t i = known; i < gaps->losses.count; i++)
        gaps->missing_inferences += inferences_in(gaps, &gaps->losses.at[i], stride);
    return TLD_OK;
}

static tld_status judge_jumps(struct guid_gaps *gaps, const struct guid_table *guids, tld_guid end)
{
    struct search search;
    tld_status status = start_search(&search, gaps, guids);
    if (status == TLD_OK)
        status = find_losses(&search, gaps, end);
    guid_usage_free(&search.usage);
    return status;
}

static void forget_ranges(range_list *ranges, tld_guid end)
{
    size_t kept = 0;
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->at[i].end > end)
            ranges->at[kept++] = ranges->at[i];
    ranges->count = kept;
}

static void forget_starts(struct guid_gaps *gaps, tld_guid end)
{
    start_list *starts = &gaps->starts;
    size_t old = 0;
    while (old + STARTS_OF_CONTEXT < starts->count &&
           starts->at[old + STARTS_OF_CONTEXT].guid < end)
        old++;
    starts->count -= old;
    gaps->forgotten_starts += old;
    if (old > 0)
        memmove(starts->at, starts->at + old, starts->count * sizeof *starts->at);
}

tld_status guid_gaps_settle(struct guid_gaps *gaps, const struct guid_table *guids, tld_guid end)
{
    TLD_TRY(judge_jumps(gaps, guids, end));
    gaps->losses.count = TLD_MIN(gaps->losses.count, MOST_SETTLED_LOSSES);
    /* A jump that straddles `end` has been judged whole. */
    tld_guid judged = end;
    for (size_t i = 0; i < gaps->jumps.count && gaps->jumps.at[i].first < end; i++)
        judged = TLD_MAX(judged, gaps->jumps.at[i].end);
    forget_ranges(&gaps->jumps, judged);
    forget_ranges(&gaps->strays, end);
    forget_ranges(&gaps->allowed, end);
    forget_starts(gaps, end);
    return TLD_OK;
}

/* A long jump is counted only as far as is needed to show that it is more than a few packets. */
static uint64_t missing_in(const struct guid_table *guids, const struct guid_range *jump)
{
    uint64_t missing = 0;
    for (tld_guid guid = jump->first; guid < jump->end && missing < UINT16_MAX; guid++)
        missing += guid_table_get(guids, guid) == 0;
    return missing;
}

/* Each thread may hold a packet that it has not sent yet, even one that has not been seen. */
uint64_t guid_gaps_missing(const struct guid_gaps *gaps, const struct guid_table *guids,
                           size_t threads)
{
    struct search search;
    struct gap_tally tally = gaps->tally;
    uint64_t missing = 0;
    if (start_search(&search, gaps, guids) == TLD_OK && gaps->starts.count > 0) {
        const tld_guid latest = gaps->starts.at[gaps->starts.count - 1].guid;
        for (size_t i = 0; i < gaps->jumps.count && gaps->jumps.at[i].end <= latest; i++) {
            if (!holds_loss(&search, &gaps->jumps.at[i]))
                continue;
            tally_gap(&tally, &search, &gaps->jumps.at[i], false);
            missing += missing_in(guids, &gaps->jumps.at[i]);
        }
    }
    guid_usage_free(&search.usage);
    if (is_count_shared(tally))
        return 0;
    missing -= TLD_MIN(missing, (uint64_t)threads * PACKET_OF_GUIDS);
    for (size_t i = 0; i < gaps->losses.count; i++)
        missing += gaps->losses.at[i].end - gaps->losses.at[i].first;
    return missing;
}

static tld_status report_losses(const struct guid_gaps *gaps, const tld_problem_sink *sink)
{
    const uint64_t missing = gaps->missing_inferences;
    char estimate[TLD_MESSAGE_SIZE / 4] = "";
    if (missing > 0)
        (void)snprintf(estimate, sizeof estimate,
                       ", and in all about %" PRIu64 " of %" PRIu64 " inferences are missing",
                       missing, missing + gaps->forgotten_starts + gaps->starts.count);

    for (size_t i = 0; i < gaps->losses.count; i++) {
        const struct loss *loss = &gaps->losses.at[i];
        if (loss->beside_damage && loss->end - loss->first < PACKET_OF_GUIDS)
            continue; /* the parser has reported the packet that held them */
        const bool unsure = may_be_changed_byte(gaps, loss);
        TLD_TRY(tld_report(
            sink, TLD_RULE_LOST_PACKETS, loss->offset,
            "%s: the GUIDs jump from %" PRIu64 " to %" PRIu64 "%s; %s",
            unsure ? "packets were lost before this one, or a byte changed"
                   : "packets were lost before this one",
            loss->first - 1, loss->end, estimate,
            unsure ? "record again"
                   : "Arm NN drops what is not read in time, so record again on a "
                     "quieter machine (several runtimes in one process also leave such gaps)"));
    }
    return TLD_OK;
}

static tld_status report_shared_count(struct guid_gaps *gaps, const tld_problem_sink *sink)
{
    const uint64_t offset = gaps->losses.at[0].offset;
    gaps->losses.count = 0;
    return tld_report(sink, TLD_RULE_SHARED_GUIDS, offset,
                      "the GUIDs have gaps, %" PRIu64
                      " of them inside packets, as when another runtime in the same process takes "
                      "GUIDs too; so it cannot be told whether whole inferences were lost",
                      gaps->tally.in_packets);
}

static tld_status report_strays(const struct guid_gaps *gaps, const tld_problem_sink *sink)
{
    for (size_t i = 0; i < gaps->strays.count; i++) {
        const struct guid_range *stray = &gaps->strays.at[i];
        if (stray->end > gaps->next + FAR_AHEAD)
            TLD_TRY(tld_report(sink, TLD_RULE_BAD_PACKET, stray->offset,
                               "GUID %" PRIu64 " is far beyond all the others, so a byte of it "
                               "has changed; copy the capture again",
                               stray->end));
    }
    return TLD_OK;
}

tld_status guid_gaps_report(struct guid_gaps *gaps, const struct guid_table *guids,
                            const tld_problem_sink *sink)
{
    TLD_TRY(report_strays(gaps, sink));
    if (gaps->jumps.count > 0)
        TLD_TRY(judge_jumps(gaps, guids, UINT64_MAX));
    gaps->jumps.count = 0;
    return is_count_shared(gaps->tally) ? report_shared_count(gaps, sink)
                                        : report_losses(gaps, sink);
}

void guid_gaps_free(struct guid_gaps *gaps)
{
    free(gaps->strays.at);
    free(gaps->jumps.at);
    free(gaps->allowed.at);
    free(gaps->unreadable.at);
    free(gaps->losses.at);
    free(gaps->starts.at);
}
