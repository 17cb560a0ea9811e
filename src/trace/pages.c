#include "trace/pages.h"

#include <string.h>
#include <sys/mman.h>

#include "base/compiler.h"

enum {
    SMALLEST_PAGE = 4096
};

void *tld_pages_new(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void tld_pages_free(void *pages, size_t size)
{
    if (pages)
        (void)munmap(pages, size);
}

bool tld_pages_grow(void *at, size_t *capacity, size_t total, size_t element_size)
{
    const size_t grown = TLD_MAX(2 * total, SMALLEST_PAGE / element_size);
    void *larger = tld_pages_new(grown * element_size);
    if (!larger)
        return false;
    void *old;
    memcpy(&old, at, sizeof old);
    if (old)
        memcpy(larger, old, *capacity * element_size);
    tld_pages_free(old, *capacity * element_size);
    memcpy(at, &larger, sizeof larger);
    *capacity = grown;
    return true;
}
