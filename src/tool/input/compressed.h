/* gzip, zstd and xz, with any number of members. */
#ifndef TLD_INPUT_COMPRESSED_H
#define TLD_INPUT_COMPRESSED_H

#include "input/source.h"

/* Twice compressed happens by accident; more is a file that unpacks to itself. */
enum {
    MOST_COMPRESSIONS = 4
};

/* A source, and one more on top of it for each compression. `layers[depth]` gives plain bytes. */
struct unpacking {
    struct source *layers[MOST_COMPRESSIONS + 1];
    size_t depth;
};

/* unpack_finish() is due in any case. Errors: TLD_E_MEMORY; E_REFUSED. */
tld_status unpack(struct unpacking *unpacking, struct source *source,
                  const tld_problem_sink *problems);

/* Reports it if any layer ended badly, and closes all but the first. Error: TLD_E_MEMORY. */
tld_status unpack_finish(struct unpacking *unpacking, const tld_problem_sink *problems);

#endif
