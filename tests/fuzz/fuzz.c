#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

void digest_number(struct digest *digest, uint64_t number)
{
    const uint64_t mixed = (digest->value + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    digest->value = mixed ^ mixed >> 32;
}

void digest_bytes(struct digest *digest, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++)
        digest_number(digest, bytes[i]);
}

void digest_text(struct digest *digest, const char *text)
{
    digest_bytes(digest, text, text ? strlen(text) + 1 : 0);
}

size_t draw_size(struct digest *dice, size_t most)
{
    digest_number(dice, 0);
    const uint64_t range = UINT64_C(1) << (dice->value >> 32) % 12;
    return (size_t)(dice->value % range % most) + 1;
}
