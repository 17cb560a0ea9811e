/*
 * Numbers to text and back, the same in every locale. The formatters write at most TLD_NUMBER_SIZE
 * bytes, add no NUL, and return the end of their text.
 */
#ifndef TLD_BASE_NUMBER_H
#define TLD_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum {
    TLD_MOST_DIGITS = 20,
    TLD_NUMBER_SIZE = 40
};

/* Room for a number as a C string, returned by value for use in a message. */
typedef struct tld_number_text {
    char text[TLD_NUMBER_SIZE];
} tld_number_text;

char *tld_format_number(char *out, uint64_t value);
/* `value` / 10^decimals, exactly: 1500 with 3 decimals is "1.500". */
char *tld_format_scaled(char *out, uint64_t value, unsigned decimals);
/* A finite value, rounded to at most 18 decimals. */
char *tld_format_real(char *out, double value, unsigned decimals);
/* `decimals`, or for a value under a tenth as many more as it needs to keep `figures`. */
unsigned tld_decimals_for(double value, unsigned decimals, unsigned figures);
/* Three figures and a unit, such as "12.3 ms". */
char *tld_format_duration(char *out, uint64_t nanoseconds);
tld_number_text tld_duration_text(uint64_t nanoseconds);
/* Three figures and any metric prefix, such as "12.3 M". */
char *tld_format_amount(char *out, uint64_t amount);
tld_number_text tld_amount_text(uint64_t amount);

/* The parsers accept the whole of `text` or fail. */
bool tld_parse_number(const char *text, uint64_t *value);
bool tld_parse_real(const char *text, double *value);
/* A real number, with or without a % after it. */
bool tld_parse_percent(const char *text, double *value);
/* A decimal number followed by ns, us, µs, ms, s or nothing, which means ns. */
bool tld_parse_duration(const char *text, uint64_t *nanoseconds);

/* Whole numbers are formatted inline, since that is most of the work of printing. */
extern const uint64_t tld_powers_of_ten[TLD_MOST_DIGITS];

TLD_INLINE unsigned tld_count_digits(uint64_t value)
{
    /* 1233 / 4096 is just over log10(2), so the guess is right or one too few. */
    const unsigned bits = 64 - (unsigned)__builtin_clzll(value | 1);
    const unsigned guess = bits * 1233 >> 12;
    return guess + ((value | 1) >= tld_powers_of_ten[guess]);
}

/*
 * The eight digits of a value under 10^8, the first in the lowest byte. Each step divides all the
 * lanes of one word at once, by a multiplication that is exact in the lanes' range.
 */
TLD_INLINE uint64_t tld_eight_digits(uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t high_twos = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    const uint64_t twos = high_twos | (fours - high_twos * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
    return (tens | (twos - tens * 10) << 8) + 0x3030303030303030U;
}

/* The last `count` of those digits. Eight bytes are written regardless. */
TLD_INLINE char *tld_format_group(char *out, uint32_t value, unsigned count)
{
    uint64_t digits = tld_eight_digits(value) >> (8 * (8 - count));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    memcpy(out, &digits, sizeof digits);
    return out + count;
}

/* For a caller that has counted the digits already. */
TLD_INLINE char *tld_format_counted(char *out, uint64_t value, unsigned count)
{
    const uint64_t group = 100000000;
    if (count <= 8)
        return tld_format_group(out, (uint32_t)value, count);

    const uint64_t high = value / group;
    if (count <= 16) {
        out = tld_format_group(out, (uint32_t)high, count - 8);
    } else {
        out = tld_format_group(out, (uint32_t)(high / group), count - 16);
        out = tld_format_group(out, (uint32_t)(high % group), 8);
    }
    return tld_format_group(out, (uint32_t)(value % group), 8);
}

#endif
