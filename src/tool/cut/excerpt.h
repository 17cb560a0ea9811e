/*
 * Says which of a stream's GUIDs stay. Every event and relationship belongs to an entity, and goes
 * where that goes:
 *
 *   an inference, and all that is under it   stays if it is in the range
 *   a workload of an input or an output      follows the inference that it was made for
 *   any other entity that has times          stays if it overlaps the time of those inferences
 *   the rest, which describes the networks   stays
 */
#ifndef TLD_CUT_EXCERPT_H
#define TLD_CUT_EXCERPT_H

#include <tldecode/profile.h>

#include "base/guid_map.h"
#include "cut/range.h"
#include "cut/tape.h"
#include "graph/resolver.h"

/* Both ends are in it. */
struct period {
    uint64_t start;
    uint64_t end;
};

static inline bool period_holds(struct period period, uint64_t time)
{
    return period.start <= time && time <= period.end;
}

/* All zero keeps everything. */
struct excerpt {
    tld_resolver resolver;
    TLD_ARRAY(struct excerpt_entity) entities; /* in order of appearance */
    tld_guid_map owners;                       /* each GUID's index among them */
    struct period period;                      /* of the inferences that stay, once chosen */
    bool omits_asynchronous;                   /* an inference of that kind */
};

/* Learns the entities while the stream is read. Errors: TLD_E_MEMORY; TLD_E_LIMIT. */
tld_status excerpt_attach(struct excerpt *excerpt, tld_parser *parser);

/* Afterwards, given that stream's finished profile and its tape. Errors: as tape_play(). */
tld_status excerpt_choose(struct excerpt *excerpt, struct inference_range range,
                          const tld_profile *profile, const struct tape *tape);

bool excerpt_omits(const struct excerpt *excerpt, tld_guid guid);
void excerpt_free(struct excerpt *excerpt);

#endif
