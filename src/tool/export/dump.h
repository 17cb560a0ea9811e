/* Every packet and message in stream order, written as it arrives. Nothing is stored. */
#ifndef TLD_EXPORT_DUMP_H
#define TLD_EXPORT_DUMP_H

#include "export/dump_line.h"
#include "load/capture.h"

struct dump {
    struct line line;
    uint64_t entries_left;
};

/* For a request whose `user` is a struct dump. The caller ends the last line. */
tld_status dump_attach(void *dump, struct run *run);

#endif
