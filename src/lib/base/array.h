/* Growable arrays of any type. One that is all zero is empty; free(array.at) releases it. */
#ifndef TLD_BASE_ARRAY_H
#define TLD_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TLD_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                 \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `total` elements in all. False without memory. */
#define TLD_RESERVE(array, total)                                                                  \
    ((total) <= (array).capacity ||                                                                \
     tld_array_grow(&(array).at, &(array).capacity, (total), sizeof(__typeof__((array).at[0]))))

/* Appends a value. False without memory. */
#define TLD_APPEND(array, ...)                                                                     \
    (TLD_RESERVE(array, (array).count + 1) &&                                                      \
     ((array).at[(array).count] = (__VA_ARGS__), (array).count++, true))

typedef TLD_ARRAY(uint8_t) tld_bytes;

bool tld_array_grow(void *at, size_t *capacity, size_t total, size_t element_size);

/* False without memory. */
bool tld_bytes_append(tld_bytes *bytes, const void *data, size_t size);

#endif
