/*
 * Writes a smaller capture. While the loader reads the input, `tape` keeps its packets and
 * `excerpt`, `samples` and `anonymizer` learn what they need. `copier` then plays the tape into the
 * encoder, with `bridges` over the gaps, and `readback` checks the result.
 */
#ifndef TLD_CUT_CUT_H
#define TLD_CUT_CUT_H

#include "cut/copier.h"
#include "load/loader.h"

/* Set the first three, and leave the rest zero. */
struct cut {
    bool has_range; /* without one, everything stays */
    struct inference_range range;
    bool anonymize;

    struct error error;      /* the cause of an E_REFUSED */
    struct error difference; /* how the cut reads otherwise than its input; empty if it does not */
    size_t lost_operators;   /* the layers whose operator only their original name gave */
    struct tape tape;
    struct excerpt excerpt;
    struct samples samples;
    struct anonymizer anonymizer;
};

/* A request's `attach`, for one stream, with NEED_PROFILE. `user` is a cut that stays put. */
tld_status cut_attach(void *user, struct run *run);

/* How many of a network's inferences stay. */
uint64_t cut_count(const struct cut *cut, const tld_network *network);

/*
 * Once that run is loaded. Errors: E_REFUSED, as for a range that holds no inference; TLD_E_MEMORY;
 * what `write` returned.
 */
tld_status cut_write(struct cut *cut, const struct run *run, tld_write_fn *write, void *user);
void cut_free(struct cut *cut);

#endif
