/* GatordMock's command files: LIST, SET PERIOD_US UID..., WAIT MICROSECONDS, ENABLE and DISABLE. */
#ifndef TLD_RECORD_SCRIPT_H
#define TLD_RECORD_SCRIPT_H

#include <tldecode/wire.h>

#include "base/arena.h"
#include "base/array.h"

struct step {
    tld_packet_kind kind; /* of the packet to send; TLD_PACKET_UNKNOWN to wait */
    uint64_t wait_ns;
    tld_selection selection;
};

/* All zero is empty. */
struct script {
    TLD_ARRAY(struct step) steps;
    tld_arena storage;
};

/* A mistake ends the program, with its line. */
void script_read(struct script *script, const char *path);

bool script_sends(const struct script *script, tld_packet_kind kind);

#endif
