#include "base/number.h"

#include <math.h>
#include <string.h>

#include "base/compiler.h"

static const uint64_t powers_of_ten[] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

static const struct unit {
    const char *name;
    unsigned decimals; /* of a value in this unit that count whole nanoseconds */
} units[] = {{"ns", 0}, {"us", 3}, {"ms", 6}, {"s", 9}, {"µs", 3}, {"μs", 3}, {"", 0}};

enum {
    LARGEST_UNIT = 3
};

unsigned tld_count_digits(uint64_t value)
{
    /* 1233 / 4096 is just over log10(2), so the guess is right or one too few. */
    const unsigned bits = 64 - (unsigned)__builtin_clzll(value | 1);
    const unsigned guess = bits * 1233 >> 12;
    return guess + ((value | 1) >= powers_of_ten[guess]);
}

/* Exactly `count` digits, with leading zeros. */
static char *format_digits(char *out, uint64_t value, unsigned count)
{
    for (unsigned i = count; i > 0; i--, value /= 10)
        out[i - 1] = (char)('0' + value % 10);
    return out + count;
}

/*
 * The eight digits of a value under 10^8, the first in the lowest byte. Each step divides all the
 * lanes of one word at once, by a multiplication that is exact in the lanes' range.
 */
static uint64_t eight_digits(uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t high_twos = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    const uint64_t twos = high_twos | (fours - high_twos * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000FU;
    return (tens | (twos - tens * 10) << 8) + 0x3030303030303030U;
}

/* The last `count` of those digits. Eight bytes are written regardless. */
static char *format_group(char *out, uint32_t value, unsigned count)
{
    uint64_t digits = eight_digits(value) >> (8 * (8 - count));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    memcpy(out, &digits, sizeof digits);
    return out + count;
}

char *tld_format_number(char *out, uint64_t value)
{
    const uint64_t group = 100000000;
    const unsigned count = tld_count_digits(value);
    if (count <= 8)
        return format_group(out, (uint32_t)value, count);

    const uint64_t high = value / group;
    if (count <= 16) {
        out = format_group(out, (uint32_t)high, count - 8);
    } else {
        out = format_group(out, (uint32_t)(high / group), count - 16);
        out = format_group(out, (uint32_t)(high % group), 8);
    }
    return format_group(out, (uint32_t)(value % group), 8);
}

char *tld_format_scaled(char *out, uint64_t value, unsigned decimals)
{
    char digits[TLD_NUMBER_SIZE];
    const size_t count = (size_t)(tld_format_number(digits, value) - digits);
    const size_t whole = count > decimals ? count - decimals : 0;
    memcpy(out, whole ? digits : "0", TLD_MAX(whole, 1));
    out += TLD_MAX(whole, 1);
    if (decimals == 0)
        return out;
    *out++ = '.';
    if (!whole)
        return format_digits(out, value, decimals);
    memcpy(out, digits + whole, decimals);
    return out + decimals;
}

char *tld_format_real(char *out, double value, unsigned decimals)
{
    const double most = 1e18;
    double scaled = fabs(value);
    unsigned exponent = 0;
    for (; scaled >= most; exponent++)
        scaled /= 10;
    while (decimals > 0 && scaled * (double)powers_of_ten[decimals] >= most)
        decimals--;

    const uint64_t rounded = (uint64_t)(scaled * (double)powers_of_ten[decimals] + 0.5);
    if (value < 0 && rounded > 0)
        *out++ = '-';
    out = tld_format_scaled(out, rounded, decimals);
    if (exponent == 0)
        return out;
    *out++ = 'e';
    return tld_format_number(out, exponent);
}

char *tld_format_duration(char *out, uint64_t nanoseconds)
{
    /* Round first: 999,600 ns is 1.00 ms, not 1000 us. */
    const unsigned extra = TLD_MAX(tld_count_digits(nanoseconds), 3) - 3;
    unsigned dropped = TLD_MIN(extra, units[LARGEST_UNIT].decimals);
    const uint64_t step = powers_of_ten[dropped];
    uint64_t figures = nanoseconds / step + (nanoseconds % step * 2 >= step);
    if (figures == 1000 && dropped < units[LARGEST_UNIT].decimals) {
        figures /= 10;
        dropped++;
    }

    const struct unit *unit = &units[(dropped + 2) / 3];
    out = tld_format_scaled(out, figures, unit->decimals - dropped);
    *out++ = ' ';
    for (const char *letter = unit->name; *letter; letter++)
        *out++ = *letter;
    return out;
}

tld_number_text tld_duration_text(uint64_t nanoseconds)
{
    tld_number_text result;
    *tld_format_duration(result.text, nanoseconds) = '\0';
    return result;
}

/* A decimal number as its digits and how many of them follow the point. */
struct decimal {
    uint64_t digits;
    unsigned decimals;
};

/* Returns the rest of the text, or NULL without a digit or on overflow. */
static const char *scan_decimal(const char *text, struct decimal *number)
{
    bool any = false;
    bool fraction = false;
    *number = (struct decimal){0};
    for (;; text++) {
        if (*text == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (*text < '0' || *text > '9')
            return any ? text : NULL;
        const unsigned digit = (unsigned)(*text - '0');
        number->decimals += fraction;
        if (number->digits > (UINT64_MAX - digit) / 10 ||
            number->decimals >= TLD_COUNT(powers_of_ten))
            return NULL;
        number->digits = number->digits * 10 + digit;
        any = true;
    }
}

bool tld_parse_number(const char *text, uint64_t *value)
{
    struct decimal number;
    const char *rest = scan_decimal(text, &number);
    *value = number.digits;
    return rest && !*rest && number.decimals == 0;
}

static bool parse_real(const char *text, const char *suffix, double *value)
{
    const bool negative = *text == '-';
    struct decimal number;
    const char *rest = scan_decimal(text + negative, &number);
    if (!rest || (*rest && strcmp(rest, suffix) != 0))
        return false;
    *value = (double)number.digits / (double)powers_of_ten[number.decimals] * (negative ? -1 : 1);
    return true;
}

bool tld_parse_real(const char *text, double *value)
{
    return parse_real(text, "", value);
}

bool tld_parse_percent(const char *text, double *value)
{
    return parse_real(text, "%", value);
}

static bool to_nanoseconds(struct decimal number, const struct unit *unit, uint64_t *nanoseconds)
{
    if (number.decimals >= unit->decimals) {
        *nanoseconds = number.digits / powers_of_ten[number.decimals - unit->decimals];
        return true;
    }
    const uint64_t factor = powers_of_ten[unit->decimals - number.decimals];
    *nanoseconds = number.digits * factor;
    return number.digits <= UINT64_MAX / factor;
}

bool tld_parse_duration(const char *text, uint64_t *nanoseconds)
{
    struct decimal number;
    const char *rest = scan_decimal(text, &number);
    if (!rest)
        return false;
    rest += strspn(rest, " ");
    for (size_t i = 0; i < TLD_COUNT(units); i++)
        if (strcmp(rest, units[i].name) == 0)
            return to_nanoseconds(number, &units[i], nanoseconds);
    return false;
}
