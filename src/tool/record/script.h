/* GatordMock's command files: LIST, SET PERIOD_US UID..., WAIT MICROSECONDS, ENABLE and DISABLE. */
#ifndef TLD_RECORD_SCRIPT_H
#define TLD_RECORD_SCRIPT_H

#include <tldecode/wire.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

struct step {
    tld_packet_kind kind; /* of the packet to send; TLD_PACKET_UNKNOWN to wait */
    uint64_t wait_us;
    tld_selection selection;
};

/* All zero is empty. */
struct script {
    TLD_ARRAY(struct step) steps;
    bool activates; /* it has an ENABLE */
    tld_arena storage;
};

/* `path` is for messages. Call script_free() in any case. Errors: E_REFUSED; TLD_E_MEMORY. */
tld_status script_parse(struct script *script, const char *text, const char *path,
                        struct error *error);
void script_free(struct script *script);

#endif
