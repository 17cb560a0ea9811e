#include "base/excerpt.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

struct excerpt excerpt_of_bytes(const char *name, size_t size)
{
    static const char ellipsis[] = "…";
    struct excerpt result = {0};
    if (size <= EXCERPT_BYTES) {
        memcpy(result.text, name, size);
        return result;
    }
    size_t head = (EXCERPT_BYTES - strlen(ellipsis)) / 2;
    size_t tail = head;
    while (head > 0 && is_continuation(name[head]))
        head--;
    while (tail > 0 && is_continuation(name[size - tail]))
        tail--;
    (void)snprintf(result.text, sizeof result.text, "%.*s%s%.*s", (int)head, name, ellipsis,
                   (int)tail, name + size - tail);
    return result;
}

struct excerpt excerpt(const char *name)
{
    return excerpt_of_bytes(name, strlen(name));
}
