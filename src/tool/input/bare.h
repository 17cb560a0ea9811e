/* A stream in no container, as Arm NN writes it. */
#ifndef TLD_INPUT_BARE_H
#define TLD_INPUT_BARE_H

#include "input/receiver.h"
#include "input/source.h"

/* Gives all of `source` to one connection. Errors: TLD_E_MEMORY; the receiver's. */
tld_status bare_read(struct source *source, const struct receiver *receiver);

#endif
