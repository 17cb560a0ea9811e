#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

enum {
    FIRST_CAPACITY = 8
};

/* `at` points to a pointer of any type, hence the copies in place of a cast. */
bool tld_array_grow(void *at, size_t *capacity, size_t total, size_t element_size)
{
    const size_t most = SIZE_MAX / 2 / element_size;
    if (total > most)
        return false;
    const size_t doubled = TLD_MIN(TLD_MAX(*capacity * 2, FIRST_CAPACITY), most);
    const size_t wanted = TLD_MAX(total, doubled);

    void *elements;
    memcpy(&elements, at, sizeof elements);
    elements = realloc(elements, wanted * element_size);
    if (!elements)
        return false;
    memcpy(at, &elements, sizeof elements);
    *capacity = wanted;
    return true;
}

bool tld_bytes_append(tld_bytes *bytes, const void *data, size_t size)
{
    if (size == 0)
        return true;
    if (size > SIZE_MAX - bytes->count || !TLD_RESERVE(*bytes, bytes->count + size))
        return false;
    memcpy(bytes->at + bytes->count, data, size);
    bytes->count += size;
    return true;
}
