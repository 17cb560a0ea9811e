/* gzip, zstd and xz, with any number of members. */
#ifndef TLD_INPUT_COMPRESSED_H
#define TLD_INPUT_COMPRESSED_H

#include "input/source.h"

enum {
    COMPRESSION_MAGIC = 6
};

/* The compression that these first bytes announce, or NULL. */
const struct compression *compression_of(const uint8_t *head, size_t size);

/* Its name, such as "gzip". */
const char *compression_name(const struct compression *compression);

/*
 * Opens a source of what `packed` holds, read from its first byte. If `packed` ends badly, the
 * caller reports that too.
 * Errors: TLD_E_MEMORY; TLD_E_UNKNOWN if the tool was built without this compression's library.
 */
tld_status compressed_open(const struct compression *compression, struct source *packed,
                           struct source **unpacked);

#endif
