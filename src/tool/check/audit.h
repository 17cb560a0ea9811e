/*
 * Checks a stream's GUIDs: that each is declared once, that each reference leads somewhere, and
 * that no long run of them is missing, which is the only sign that whole packets were lost.
 */
#ifndef TLD_CHECK_AUDIT_H
#define TLD_CHECK_AUDIT_H

#include <tldecode/profile.h>

#include "base/problem.h"

struct audit;

/* The GUIDs from `first` up to `end` were lost, just ahead of the packet at `offset`. */
struct loss {
    tld_guid first;
    tld_guid end;
    uint64_t offset;
    bool beside_damage; /* bytes near it could not be read, so perhaps no packet was dropped */
};

/*
 * `profile` is attached to the same stream, or NULL. If it keeps nothing, the audit too forgets
 * what lies far behind. Returns NULL without memory.
 */
struct audit *audit_new(tld_problem_sink sink, tld_profile *profile);
void audit_free(struct audit *audit);

/*
 * For one stream. Most problems go to the sink when it ends: after an attached profile is filled,
 * and before any callback of tld_parser_on_end(). Error: TLD_E_LIMIT.
 */
tld_status audit_attach(struct audit *audit, tld_parser *parser);

/* Once the stream has ended: the losses that were reported, in order; NULL past the last. */
const struct loss *audit_loss(const struct audit *audit, size_t index);

/* While a profile that keeps nothing is filled: how many GUIDs at least are lost. */
uint64_t audit_missing_so_far(const struct audit *audit);

#endif
