/*
 * Finds lost packets by the GUIDs that they held. An application counts its GUIDs up, so a long run
 * of missing ones is a loss, unless it was building a network or had its timeline off.
 */
#ifndef TLD_PROFILE_HOLES_H
#define TLD_PROFILE_HOLES_H

#include <tldecode/parser.h>

#include "base/problem.h"
#include "profile/ledger.h"

/* Shorter holes are left by threads that race with an activation or the end of the capture. */
enum {
    TLD_LONG_HOLE = 12
};

typedef struct tld_guid_range {
    tld_guid first;
    tld_guid end;
    uint64_t offset;
} tld_guid_range;

/* All zero is the start. */
typedef struct tld_holes {
    tld_guid next; /* one past the highest dynamic GUID so far, or 0 */
    bool resuming; /* a directory has just come, so the timeline may have been off until now */
    TLD_ARRAY(tld_guid_range) jumps; /* other threads may yet fill these */
    TLD_ARRAY(tld_guid_range) excuses;
} tld_holes;

/* Notes a declared GUID. False without memory. */
TLD_INLINE bool tld_holes_see(tld_holes *holes, tld_guid guid, const tld_parser *parser)
{
    if (guid < holes->next || guid >> 63)
        return true;
    const tld_guid first = holes->next;
    const bool resuming = holes->resuming;
    holes->next = guid + 1;
    holes->resuming = false;
    return guid - first < TLD_LONG_HOLE || first == 0 || resuming ||
           TLD_APPEND(holes->jumps, (tld_guid_range){first, guid, tld_parser_offset(parser)});
}

/* Holes from `first` to `last` have a harmless cause. False without memory. */
bool tld_holes_excuse(tld_holes *holes, tld_guid first, tld_guid last);

/* Reports each jump that still holds a long hole with no excuse. */
tld_status tld_holes_report(tld_holes *holes, const tld_ledger *ledger,
                            const tld_problem_sink *sink);
void tld_holes_free(tld_holes *holes);

#endif
