/* export -f raw: the bare stream, byte for byte, out of whatever wraps it. */
#ifndef TLD_EXPORT_RAW_H
#define TLD_EXPORT_RAW_H

#include "base/writer.h"
#include "load/capture.h"

struct raw {
    tld_writer *out;
    tld_bytes preamble; /* what came before the first packet, which may prove to be no capture */
    bool recognised;
};

/* For a request whose `user` is a struct raw. The caller frees its preamble. */
tld_status raw_attach(void *raw, struct run *run);

/* Writes what was held back, once the input is known to be a capture. */
void raw_release_preamble(struct raw *raw);

#endif
