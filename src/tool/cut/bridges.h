/*
 * A cut keeps the original GUIDs, and so has gaps in them that a reader would take for lost
 * packets. The protocol has one way to say that a gap is meant: a timeline directory, as when the
 * timeline was off for a while. This finds where one is needed, by following the audit's own count.
 * A gap that the input had already gets none, so that a loss stays a loss.
 */
#ifndef TLD_CUT_BRIDGES_H
#define TLD_CUT_BRIDGES_H

#include "check/guid_gaps.h"
#include "cut/excerpt.h"

/* Set the first two, and leave the rest zero. */
struct bridges {
    const struct excerpt *excerpt;
    const struct audit *audit; /* of the input */
    struct guid_table written;
    struct guid_gaps gaps;
};

/*
 * For each GUID that is about to be declared in the cut: stores whether a directory must come
 * first. `parser` is the one that delivers it. Error: TLD_E_MEMORY.
 */
tld_status bridges_see(struct bridges *bridges, tld_guid guid, const tld_parser *parser,
                       bool *is_needed);

/* For each of the input's own directories. */
void bridges_see_directory(struct bridges *bridges);
void bridges_free(struct bridges *bridges);

#endif
