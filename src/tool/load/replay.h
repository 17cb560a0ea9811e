/* Keeps an input that cannot be opened again, such as a pipe, so that it can be loaded twice. */
#ifndef TLD_LOAD_REPLAY_H
#define TLD_LOAD_REPLAY_H

#include "input/source.h"

/* All zero has kept nothing. */
struct replay {
    struct source source;
    struct source *original; /* while it is being recorded */
    bool recorded;
    tld_bytes bytes;
    size_t played;
};

/* A source that passes on `original` and keeps it. Closing it leaves `original` open. */
struct source *replay_record(struct replay *replay, struct source *original);

/* A source that gives what was recorded, and ends as that did. It can be had once. */
struct source *replay_play(struct replay *replay);

void replay_free(struct replay *replay);

#endif
