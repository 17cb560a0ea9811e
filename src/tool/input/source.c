#include "input/source.h"

#include <stdio.h>
#include <string.h>

static size_t pull(struct source *source, void *buffer, size_t size)
{
    const size_t count = source->ended ? 0 : source->pull(source, buffer, size);
    source->ended = count == 0;
    return count;
}

size_t source_read(struct source *source, void *buffer, size_t size)
{
    const size_t count = TLD_MIN(size, source->ahead_count);
    if (count == 0)
        return size ? pull(source, buffer, size) : 0;
    memcpy(buffer, source->ahead, count);
    source->ahead_count -= count;
    memmove(source->ahead, source->ahead + count, source->ahead_count);
    return count;
}

size_t source_peek(struct source *source, size_t size)
{
    while (source->ahead_count < size && !source->ended)
        source->ahead_count +=
            pull(source, source->ahead + source->ahead_count, size - source->ahead_count);
    return source->ahead_count;
}

size_t source_fail(struct source *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(source->cause, sizeof source->cause, format, arguments);
    va_end(arguments);
    source->status = TLD_E_FORMAT;
    return 0;
}
