/* Cuts JSON into values as it arrives, so that json-c is given one small value at a time. */
#ifndef TLD_IMPORT_CHROME_SCANNER_H
#define TLD_IMPORT_CHROME_SCANNER_H

#include "input/source.h"

enum {
    LONGEST_VALUE = 1 << 20
};

/* Set `source`, and zero the rest. */
struct scanner {
    struct source *source;
    uint64_t offset; /* of the next byte, in the whole text */
    size_t at;       /* and in the block */
    size_t size;
    size_t length; /* of the last value; LONGEST_VALUE + 1 if it did not fit */
    uint8_t block[SOURCE_BLOCK];
    char value[LONGEST_VALUE + 2]; /* with a NUL after it */
};

/* Skips white space, and returns the next byte without taking it, or EOF. */
int scanner_peek(struct scanner *scanner);

/* Takes that byte if it is `byte`. */
bool scanner_accept(struct scanner *scanner, char byte);

/* Takes a value, by its quotes and brackets alone. False if the text ends within it. */
bool scanner_take_value(struct scanner *scanner);

#endif
