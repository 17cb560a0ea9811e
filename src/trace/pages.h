/*
 * Memory straight from the kernel. A handler that calls exit() may have interrupted malloc(), whose
 * lock is then held for good, so all that completing a trace allocates or frees comes from here.
 * Any close may be such a one, made by an atexit() handler, so what did come from malloc() is freed
 * only when the next of its kind is made.
 */
#ifndef TLD_TRACE_PAGES_H
#define TLD_TRACE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed; NULL without memory. */
void *tld_pages_new(size_t size);

/* Accepts NULL. */
void tld_pages_free(void *pages, size_t size);

/* As TLD_RESERVE() and free(), for a TLD_ARRAY that lives in pages. */
#define TLD_PAGES_RESERVE(array, total)                                                            \
    ((total) <= (array).capacity ||                                                                \
     tld_pages_grow(&(array).at, &(array).capacity, (total), sizeof *(array).at))
#define TLD_PAGES_RELEASE(array) tld_pages_free((array).at, (array).capacity * sizeof *(array).at)

bool tld_pages_grow(void *at, size_t *capacity, size_t total, size_t element_size);

#endif
