#include "check/guid_gaps.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/guid_usage.h"
#include "profile/store.h"

enum {
    /* Layers that were optimised away leave a gap of up to this before the first that is left. */
    LONGEST_LEAD = 1024,
    /* No thread gets this far ahead of the others' last GUID and sends only one message. */
    FAR_AHEAD = 4096,
    /* A packet has room for fewer GUIDs than this. */
    PACKET_OF_GUIDS = 512,
    /* In bytes: how far from a damaged packet its gap can show, with several threads. */
    NEARBY = 16 << 10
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
    gaps->leap = (struct guid_range){first, guid, tld_parser_offset(parser)};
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
    struct guid_gaps *gaps;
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

static tld_status find_losses(struct search *search)
{
    struct guid_gaps *gaps = search->gaps;
    for (size_t i = 0; i < gaps->jumps.count; i++) {
        const struct guid_range *jump = &gaps->jumps.at[i];
        const struct loss loss = {jump->first, jump->end, jump->offset,
                                  is_beside_damage(search, jump)};
        if (holds_loss(search, jump) && !TLD_APPEND(gaps->losses, loss))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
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

static tld_status report_losses(const struct search *search, const tld_problem_sink *sink)
{
    const struct guid_gaps *gaps = search->gaps;
    const uint64_t stride = guid_usage_stride(&search->usage, gaps->losses.at, gaps->losses.count);
    uint64_t missing = 0;
    for (size_t i = 0; i < gaps->losses.count; i++)
        missing += inferences_in(gaps, &gaps->losses.at[i], stride);
    char estimate[TLD_MESSAGE_SIZE / 4] = "";
    if (missing > 0)
        (void)snprintf(estimate, sizeof estimate,
                       ", and in all about %" PRIu64 " of %" PRIu64 " inferences are missing",
                       missing, missing + search->usage.starts.count);

    for (size_t i = 0; i < gaps->losses.count; i++) {
        const struct loss *loss = &gaps->losses.at[i];
        if (loss->beside_damage && loss->end - loss->first < PACKET_OF_GUIDS)
            continue; /* the parser has reported the packet that held them */
        const bool unsure = may_be_changed_byte(gaps, loss);
        TLD_TRY(tld_report(sink, TLD_RULE_LOST_PACKETS, loss->offset,
                           "%s: the GUIDs jump from %" PRIu64 " to %" PRIu64 "%s; %s",
                           unsure ? "packets were lost before this one, or a byte changed"
                                  : "packets were lost before this one",
                           loss->first - 1, loss->end, estimate,
                           unsure ? "record again"
                                  : "Arm NN drops what is not read in time, so record again on a "
                                    "quieter machine"));
    }
    return TLD_OK;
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
                            const tld_profile *profile, const tld_problem_sink *sink)
{
    /* With no network and no region, nothing says that the writer counts its GUIDs up. */
    if (profile && profile->networks.count == 0)
        return TLD_OK;
    TLD_TRY(report_strays(gaps, sink));
    if (gaps->jumps.count == 0)
        return TLD_OK;
    if (gaps->allowed.count > 0)
        qsort(gaps->allowed.at, gaps->allowed.count, sizeof(struct guid_range), compare_firsts);
    struct search search = {gaps, guids};
    tld_status status = guid_usage_init(&search.usage, profile);
    if (status == TLD_OK)
        status = find_losses(&search);
    if (status == TLD_OK)
        status = report_losses(&search, sink);
    guid_usage_free(&search.usage);
    return status;
}

void guid_gaps_free(struct guid_gaps *gaps)
{
    free(gaps->strays.at);
    free(gaps->jumps.at);
    free(gaps->allowed.at);
    free(gaps->unreadable.at);
    free(gaps->losses.at);
}
