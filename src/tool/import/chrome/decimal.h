/* Numbers read from their digits, since a double holds today's date only to 250 ns. */
#ifndef TLD_IMPORT_CHROME_DECIMAL_H
#define TLD_IMPORT_CHROME_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

enum {
    DECIMAL_PLACES = 9
};

struct decimal {
    uint64_t whole;
    uint32_t billionths;
};

/* False unless all of `text`, which may be NULL, is a number from 0 to below 2^64. */
bool decimal_parse(const char *text, struct decimal *number);

/* The number times 10^places, rounded. False if that is too large. */
bool decimal_scale(struct decimal number, unsigned places, uint64_t *scaled);

#endif
