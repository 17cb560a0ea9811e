#include "input/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t pull(struct source *source, void *buffer, size_t size)
{
    const size_t count = source->ended ? 0 : source->pull(source, buffer, size);
    source->ended = count == 0;
    return count;
}

size_t source_read(struct source *source, void *buffer, size_t size)
{
    const size_t count = TLD_MIN(size, source->peeked.count - source->peeked_read);
    if (count == 0)
        return size ? pull(source, buffer, size) : 0;
    memcpy(buffer, source->peeked.at + source->peeked_read, count);
    source->peeked_read += count;
    if (source->peeked_read == source->peeked.count)
        free(source_take_peeked(source).at);
    return count;
}

size_t source_peek(struct source *source, size_t size)
{
    tld_bytes *peeked = &source->peeked;
    while (peeked->count < size && !source->ended) {
        if (TLD_RESERVE(*peeked, peeked->count + SOURCE_BLOCK)) {
            peeked->count += pull(source, peeked->at + peeked->count, SOURCE_BLOCK);
        } else {
            source->status = TLD_E_MEMORY;
            source->ended = true;
        }
    }
    return peeked->count;
}

tld_bytes source_take_peeked(struct source *source)
{
    const tld_bytes peeked = source->peeked;
    source->peeked = (tld_bytes){0};
    source->peeked_read = 0;
    return peeked;
}

size_t source_fail(struct source *source, const char *format, ...)
{
    TLD_FORMAT_INTO(source->cause, sizeof source->cause, format);
    source->status = TLD_E_FORMAT;
    return 0;
}

void source_close(struct source *source)
{
    free(source_take_peeked(source).at);
    source->close(source);
}
