/*
 * Finds lost packets by the GUIDs that they held. An application counts its GUIDs up, so a long run
 * of missing ones is a loss, unless it was building a network, had its timeline off or ran an
 * asynchronous inference. Runtimes in one process share that count, and each has its own stream.
 */
#ifndef TLD_CHECK_GUID_GAPS_H
#define TLD_CHECK_GUID_GAPS_H

#include <tldecode/parser.h>

#include "base/problem.h"
#include "check/audit.h"
#include "check/guid_table.h"
#include "check/guid_usage.h"

/* Shorter gaps are left by threads that race with an activation or the end of the capture. */
enum {
    LONG_GAP = 12
};

struct guid_range {
    tld_guid first;
    tld_guid end;
    uint64_t offset;
    bool is_in_packet; /* of a jump: the GUIDs on both sides of it came in one packet */
};

/* What shows whether another runtime takes GUIDs from the same count. */
struct gap_tally {
    uint64_t in_packets; /* gaps that nothing explains */
    uint64_t guids;      /* in those gaps */
    size_t threads;      /* that have run inferences */
};

typedef TLD_ARRAY(struct guid_range) range_list;

/* All zero is the start. */
struct guid_gaps {
    tld_guid next;          /* one past the highest dynamic GUID so far, or 0 */
    tld_guid at_packet;     /* `next` when the latest packet began */
    uint64_t packet_offset; /* of that packet */
    bool resuming; /* a directory has just come, so the timeline may have been off until now */
    struct guid_range leap; /* the latest long step forward */
    bool resumed_at_leap;
    tld_guid farthest_stray;        /* the highest GUID declared ahead of `next`, or 0 */
    range_list strays;              /* leaps that the count came straight back from */
    range_list jumps;               /* possible losses: other threads may yet fill them */
    range_list allowed;             /* where a gap is normal */
    TLD_ARRAY(uint64_t) unreadable; /* the offsets up to which the parser skipped bytes */
    TLD_ARRAY(struct loss) losses;  /* those of the jumps that have been judged */
    start_list starts;              /* the caller lists them, before any jump is judged */
    struct gap_tally tally;         /* of the jumps that have been judged */
    uint64_t forgotten_starts;
    uint64_t missing_inferences; /* about how many the losses had room for */
};

/* Fast path: counts a GUID, if it is the next one and is sure to be new. */
TLD_INLINE bool guid_gaps_step(struct guid_gaps *gaps, tld_guid guid)
{
    if (guid != gaps->next || gaps->resuming || guid <= gaps->farthest_stray)
        return false;
    gaps->next++;
    return true;
}

/* Notes a GUID that is declared for the first time. False without memory. */
bool guid_gaps_see(struct guid_gaps *gaps, tld_guid guid, const tld_parser *parser);

/* Says that gaps from `first` to `last` are normal. False without memory. */
bool guid_gaps_allow(struct guid_gaps *gaps, tld_guid first, tld_guid last);

/*
 * Judges the jumps before `end`, and forgets all else about those GUIDs. A jump is a loss if it
 * still holds a long gap that nothing explains. Error: TLD_E_MEMORY.
 */
tld_status guid_gaps_settle(struct guid_gaps *gaps, const struct guid_table *guids, tld_guid end);

/* Judges the rest, and reports the losses. Errors: TLD_E_MEMORY; what the sink returned. */
tld_status guid_gaps_report(struct guid_gaps *gaps, const struct guid_table *guids,
                            const tld_problem_sink *sink);

/* Before that: how many GUIDs at least are lost, and not just late. 0 without memory. */
uint64_t guid_gaps_missing(const struct guid_gaps *gaps, const struct guid_table *guids,
                           size_t threads);
void guid_gaps_free(struct guid_gaps *gaps);

#endif
