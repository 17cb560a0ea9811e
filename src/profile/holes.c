#include "profile/holes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/order.h"

/* Layers that were optimised away leave a hole of up to this much before the first that is left. */
enum {
    LONGEST_LEAD = 1024
};

bool tld_holes_excuse(tld_holes *holes, tld_guid first, tld_guid last)
{
    return first > last || last >> 63 ||
           TLD_APPEND(holes->excuses, (tld_guid_range){first, last + 1});
}

static int compare_firsts(const void *left, const void *right)
{
    const tld_guid_range *a = left;
    const tld_guid_range *b = right;
    return TLD_ORDER(a->first, b->first);
}

static bool is_missing(const tld_ledger *ledger, tld_guid first, tld_guid end)
{
    while (first < end && tld_ledger_get(ledger, first) == 0)
        first++;
    return first == end;
}

/* Jumps and excuses are both in rising order, so `*excuse` only moves forward. */
static bool holds_loss(const tld_holes *holes, const tld_ledger *ledger, const tld_guid_range *jump,
                       size_t *excuse)
{
    unsigned run = 0;
    for (tld_guid guid = jump->first; guid < jump->end; guid++) {
        while (*excuse < holes->excuses.count && holes->excuses.at[*excuse].end <= guid)
            ++*excuse;
        const tld_guid_range *next =
            *excuse < holes->excuses.count ? &holes->excuses.at[*excuse] : NULL;
        run = tld_ledger_get(ledger, guid) == 0 ? run + 1 : 0;
        const bool leads_in = run == TLD_LONG_HOLE && next && next->first - guid <= LONGEST_LEAD &&
                              is_missing(ledger, guid, next->first);
        if (next && (next->first <= guid || leads_in)) {
            guid = next->end - 1;
            run = 0;
        }
        if (run == TLD_LONG_HOLE)
            return true;
    }
    return false;
}

tld_status tld_holes_report(tld_holes *holes, const tld_ledger *ledger,
                            const tld_problem_sink *sink)
{
    if (holes->excuses.count > 0)
        qsort(holes->excuses.at, holes->excuses.count, sizeof(tld_guid_range), compare_firsts);
    size_t excuse = 0;
    for (size_t i = 0; i < holes->jumps.count; i++) {
        const tld_guid_range *jump = &holes->jumps.at[i];
        if (holds_loss(holes, ledger, jump, &excuse))
            TLD_TRY(tld_report(
                sink, TLD_RULE_LOST_PACKETS, jump->offset,
                "packets were lost before this one: the GUIDs jump from %" PRIu64 " to %" PRIu64
                "; the recorder probably read too slowly, so record again on a quieter machine",
                jump->first - 1, jump->end));
    }
    return TLD_OK;
}

void tld_holes_free(tld_holes *holes)
{
    free(holes->jumps.at);
    free(holes->excuses.at);
}
