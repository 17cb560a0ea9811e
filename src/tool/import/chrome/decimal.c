#include "import/chrome/decimal.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

static const char digits[] = "0123456789";

static bool parse_exponent(const char *text, long *exponent)
{
    const long largest = 400; /* no double has more */
    char *end;
    *exponent = 0;
    if (*text != 'e' && *text != 'E')
        return !*text;
    *exponent = strtol(text + 1, &end, 10);
    return end > text + 1 && !*end && *exponent >= -largest && *exponent <= largest;
}

/* Adds a digit that stands for 10^power. */
static bool add_digit(struct decimal *number, unsigned digit, long power)
{
    uint64_t value;
    if (digit == 0 || power < -DECIMAL_PLACES)
        return true;
    if (power < 0) {
        number->billionths += digit * (uint32_t)tld_powers_of_ten[DECIMAL_PLACES + power];
        return true;
    }
    return power < TLD_MOST_DIGITS &&
           !__builtin_mul_overflow(tld_powers_of_ten[power], digit, &value) &&
           !__builtin_add_overflow(number->whole, value, &number->whole);
}

bool decimal_parse(const char *text, struct decimal *number)
{
    *number = (struct decimal){0};
    if (!text)
        return false;
    const bool has_minus = *text == '-';
    text += has_minus;
    const char *point = text + strspn(text, digits);
    const char *end = *point == '.' ? point + 1 + strspn(point + 1, digits) : point;
    long power;
    if (point == text || !parse_exponent(end, &power))
        return false;
    for (power += point - text; text < end; text++)
        if (text != point && !add_digit(number, (unsigned)(*text - '0'), --power))
            return false;
    return !has_minus || (number->whole == 0 && number->billionths == 0);
}

bool decimal_scale(struct decimal number, unsigned places, uint64_t *scaled)
{
    const uint64_t step = tld_powers_of_ten[DECIMAL_PLACES - places];
    return !__builtin_mul_overflow(number.whole, tld_powers_of_ten[places], scaled) &&
           !__builtin_add_overflow(*scaled, (number.billionths + step / 2) / step, scaled);
}
