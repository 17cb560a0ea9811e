/*
 * A stream's whole packets in a temporary file, to be played again. The input itself may be a pipe,
 * or a file that is still growing.
 */
#ifndef TLD_CUT_TAPE_H
#define TLD_CUT_TAPE_H

#include <stdio.h>
#include <tldecode/parser.h>

#include "base/error.h"

/* All zero is the start. */
struct tape {
    FILE *file;
    const tld_parser *parser; /* while it records */
    struct error *error;
    unsigned encoding;      /* the enum tld_encoder_flag that writes packets like these */
    tld_directory inferred; /* the layout that its messages fit, should no directory say */
};

/* Errors, here and from the parser: E_REFUSED, with the cause in `error`; TLD_E_MEMORY. */
tld_status tape_record(struct tape *tape, tld_parser *parser, struct error *error);

typedef tld_status attach_fn(void *user, tld_parser *parser);

/* Feeds it all to a new parser, on which `attach` registers. Errors: those above; a callback's. */
tld_status tape_play(const struct tape *tape, attach_fn *attach, void *user);
void tape_free(struct tape *tape);

#endif
