/* The bytes in a dump: those of each field, and those that were skipped as damage. */
#ifndef TLD_EXPORT_DUMP_HEX_H
#define TLD_EXPORT_DUMP_HEX_H

#include "export/dump_fields.h"
#include "export/dump_line.h"

enum {
    MOST_SHOWN = 256 /* of a stretch of bytes that have no value */
};

/* Adds to the entry that is open, which then takes nothing more. */
void hex_fields(struct line *line, const struct fields *fields);

/* The same for `size` bytes from `offset`, of which the first MOST_SHOWN are at `bytes`. */
void hex_skipped(struct line *line, uint64_t offset, const uint8_t *bytes, uint64_t size);

#endif
