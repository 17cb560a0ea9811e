/* Every packet and message in stream order, written as it arrives. Nothing is stored. */
#ifndef TLD_EXPORT_DUMP_H
#define TLD_EXPORT_DUMP_H

#include "export/dump_fields.h"
#include "export/dump_line.h"
#include "load/loader.h"

struct dump {
    struct line line;
    uint64_t entries_left;
    bool hex;
    uint64_t from, to; /* an entry is written if it has a byte from the one to the other */
    /* If set, the same input with its trails: only the messages that they keep are written. */
    const struct capture *survey;

    bool stopped;         /* it has ended the reading early */
    struct fields fields; /* of the latest entry */
};

/* For a request whose `user` is a struct dump. The caller ends the last line. */
tld_status dump_attach(void *dump, struct run *run);
void dump_free(struct dump *dump);

#endif
