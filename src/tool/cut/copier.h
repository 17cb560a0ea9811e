/* Plays a tape into the encoder, less what is omitted, and packet for packet. */
#ifndef TLD_CUT_COPIER_H
#define TLD_CUT_COPIER_H

#include <tldecode/table.h>

#include "check/audit.h"
#include "cut/anonymizer.h"
#include "cut/samples.h"

struct copy_plan {
    const struct tape *tape;
    const struct excerpt *excerpt;
    const struct audit *audit; /* of the input */
    struct period period;      /* of the samples */
    struct samples *samples;
    struct anonymizer *anonymizer; /* NULL to keep the names */
    tld_write_fn *write;
    void *user;
};

/* Errors: as tape_play(); the encoder's; what `write` returned. */
tld_status copy_stream(const struct copy_plan *plan);

#endif
