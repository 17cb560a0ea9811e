#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/compiler.h"

enum {
    FIRST_CAPACITY = 8,
    WORTH_HUGE_PAGES = 4 << 20
};

/* Page faults are much of the cost of filling a large array, and huge pages take far fewer. */
static void prefer_huge_pages(void *start, size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size < WORTH_HUGE_PAGES)
        return;
    /* From the start of its page, so that the mapping stays in one piece for realloc() to move. */
    const size_t slack = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)start - slack, size + slack, MADV_HUGEPAGE);
#else
    (void)start;
    (void)size;
#endif
}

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
    prefer_huge_pages(elements, wanted * element_size);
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
