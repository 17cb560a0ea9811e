#include "load/replay.h"

#include <stdlib.h>
#include <string.h>

static size_t record(struct source *source, void *buffer, size_t size)
{
    struct replay *replay = (struct replay *)source;
    const size_t count = source_read(replay->original, buffer, size);
    if (count == 0) {
        source->status = replay->original->status;
        memcpy(source->cause, replay->original->cause, sizeof source->cause);
    } else if (!tld_bytes_append(&replay->bytes, buffer, count)) {
        source->status = TLD_E_MEMORY;
        return 0;
    }
    return count;
}

static size_t play(struct source *source, void *buffer, size_t size)
{
    struct replay *replay = (struct replay *)source;
    const size_t count = TLD_MIN(size, replay->bytes.count - replay->played);
    if (count > 0)
        memcpy(buffer, replay->bytes.at + replay->played, count);
    else if (source->cause[0])
        source->status = TLD_E_FORMAT;
    replay->played += count;
    return count;
}

static void keep_bytes(struct source *source)
{
    ((struct replay *)source)->original = NULL;
}

struct source *replay_record(struct replay *replay, struct source *original)
{
    *replay = (struct replay){{record, keep_bytes}, original, true};
    return &replay->source;
}

struct source *replay_play(struct replay *replay)
{
    struct source source = {play, keep_bytes};
    memcpy(source.cause, replay->source.cause, sizeof source.cause);
    replay->source = source;
    return &replay->source;
}

void replay_free(struct replay *replay)
{
    free(replay->bytes.at);
}
