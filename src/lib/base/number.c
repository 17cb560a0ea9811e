#include "base/number.h"

#include <math.h>
#include <string.h>

const uint64_t tld_powers_of_ten[TLD_MOST_DIGITS] = {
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

/* Exactly `count` digits, with leading zeros. */
static char *format_digits(char *out, uint64_t value, unsigned count)
{
    for (unsigned i = count; i > 0; i--, value /= 10)
        out[i - 1] = (char)('0' + value % 10);
    return out + count;
}

char *tld_format_number(char *out, uint64_t value)
{
    return tld_format_counted(out, value, tld_count_digits(value));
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
    while (decimals > 0 && scaled * (double)tld_powers_of_ten[decimals] >= most)
        decimals--;

    const uint64_t rounded = (uint64_t)(scaled * (double)tld_powers_of_ten[decimals] + 0.5);
    if (value < 0 && rounded > 0)
        *out++ = '-';
    out = tld_format_scaled(out, rounded, decimals);
    if (exponent == 0)
        return out;
    *out++ = 'e';
    return tld_format_number(out, exponent);
}

unsigned tld_decimals_for(double value, unsigned decimals, unsigned figures)
{
    const unsigned most = 18;
    const double size = fabs(value);
    while (size > 0 && size * 10 < 1 && decimals < most &&
           size * (double)tld_powers_of_ten[decimals] < (double)tld_powers_of_ten[figures - 1])
        decimals++;
    return decimals;
}

/* Writes three figures of `value` in the largest unit that fits, and returns which that is. */
static unsigned format_figures(char **out, uint64_t value, unsigned largest_unit)
{
    /* Round first: 999,600 ns is 1.00 ms, not 1000 us. */
    const unsigned extra = TLD_MAX(tld_count_digits(value), 3) - 3;
    unsigned dropped = TLD_MIN(extra, 3 * largest_unit);
    const uint64_t step = tld_powers_of_ten[dropped];
    uint64_t figures = value / step + (value % step * 2 >= step);
    if (figures == 1000 && dropped < 3 * largest_unit) {
        figures /= 10;
        dropped++;
    }
    const unsigned unit = (dropped + 2) / 3;
    *out = tld_format_scaled(*out, figures, 3 * unit - dropped);
    return unit;
}

char *tld_format_duration(char *out, uint64_t nanoseconds)
{
    const struct unit *unit = &units[format_figures(&out, nanoseconds, LARGEST_UNIT)];
    *out++ = ' ';
    for (const char *letter = unit->name; *letter; letter++)
        *out++ = *letter;
    return out;
}

char *tld_format_amount(char *out, uint64_t amount)
{
    static const char prefixes[] = "kMGT";
    const unsigned unit = format_figures(&out, amount, sizeof prefixes - 1);
    if (unit > 0) {
        *out++ = ' ';
        *out++ = prefixes[unit - 1];
    }
    return out;
}

tld_number_text tld_amount_text(uint64_t amount)
{
    tld_number_text result;
    *tld_format_amount(result.text, amount) = '\0';
    return result;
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
            number->decimals >= TLD_COUNT(tld_powers_of_ten))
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
    *value =
        (double)number.digits / (double)tld_powers_of_ten[number.decimals] * (negative ? -1 : 1);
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
        *nanoseconds = number.digits / tld_powers_of_ten[number.decimals - unit->decimals];
        return true;
    }
    const uint64_t factor = tld_powers_of_ten[unit->decimals - number.decimals];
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
