/* A name from an input, made short enough for a sentence. */
#ifndef TLD_BASE_EXCERPT_H
#define TLD_BASE_EXCERPT_H

#include <stddef.h>

enum {
    EXCERPT_BYTES = 120 /* so that three fit in a message */
};

struct excerpt {
    char text[EXCERPT_BYTES + 1];
};

/* A longer name loses its middle, since names differ at both ends, but never part of a character.
 */
struct excerpt excerpt(const char *name);
struct excerpt excerpt_of_bytes(const char *name, size_t size);

#endif
