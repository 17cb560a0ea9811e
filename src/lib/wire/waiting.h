/* Messages that come before their directory, as Arm NN 20.02's can. */
#ifndef TLD_WIRE_WAITING_H
#define TLD_WIRE_WAITING_H

#include "wire/decoder.h"

/* Keeps a packet's messages, which start at `offset`. At TLD_MAX_WAITING it releases them all. */
tld_status tld_wait_for_directory(tld_decoder *decoder, tld_cursor messages, uint64_t offset);

/* Delivers what waits. If no directory has come, it infers the layout and says so. */
tld_status tld_release_waiting(tld_decoder *decoder);

#endif
