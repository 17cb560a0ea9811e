#include "check/guid_gaps.h"

#include <inttypes.h>
#include <stdlib.h>

/* Layers that were optimised away leave a gap of up to this much before the first that is left. */
enum {
    LONGEST_LEAD = 1024
};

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

static bool is_missing(const struct guid_table *guids, tld_guid first, tld_guid end)
{
    while (first < end && guid_table_get(guids, first) == 0)
        first++;
    return first == end;
}

/* Both lists are sorted, so `*cursor`, an index into the allowed ranges, only moves forward. */
static bool holds_loss(const struct guid_gaps *gaps, const struct guid_table *guids,
                       const struct guid_range *jump, size_t *cursor)
{
    unsigned run = 0;
    for (tld_guid guid = jump->first; guid < jump->end; guid++) {
        while (*cursor < gaps->allowed.count && gaps->allowed.at[*cursor].end <= guid)
            ++*cursor;
        const struct guid_range *next =
            *cursor < gaps->allowed.count ? &gaps->allowed.at[*cursor] : NULL;
        run = guid_table_get(guids, guid) == 0 ? run + 1 : 0;
        const bool leads_in = run == LONG_GAP && next && next->first - guid <= LONGEST_LEAD &&
                              is_missing(guids, guid, next->first);
        if (next && (next->first <= guid || leads_in)) {
            guid = next->end - 1;
            run = 0;
        }
        if (run == LONG_GAP)
            return true;
    }
    return false;
}

tld_status guid_gaps_report(struct guid_gaps *gaps, const struct guid_table *guids,
                            const tld_problem_sink *sink)
{
    if (gaps->allowed.count > 0)
        qsort(gaps->allowed.at, gaps->allowed.count, sizeof(struct guid_range), compare_firsts);
    size_t cursor = 0;
    for (size_t i = 0; i < gaps->jumps.count; i++) {
        const struct guid_range *jump = &gaps->jumps.at[i];
        if (!holds_loss(gaps, guids, jump, &cursor))
            continue;
        if (!TLD_APPEND(gaps->losses, (struct loss){jump->first, jump->end, jump->offset}))
            return TLD_E_MEMORY;
        TLD_TRY(tld_report(
            sink, TLD_RULE_LOST_PACKETS, jump->offset,
            "packets were lost before this one: the GUIDs jump from %" PRIu64 " to %" PRIu64
            "; the recorder probably read too slowly, so record again on a quieter machine",
            jump->first - 1, jump->end));
    }
    return TLD_OK;
}

void guid_gaps_free(struct guid_gaps *gaps)
{
    free(gaps->jumps.at);
    free(gaps->allowed.at);
    free(gaps->losses.at);
}
