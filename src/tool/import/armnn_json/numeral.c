#include "import/armnn_json/numeral.h"

#include "base/number.h"

/* The size of the thousands separator that starts `text`, or 0. */
static size_t separator_size(struct slice text, char decimal_mark)
{
    static const char *const separators[] = {",", ".", "'", " ", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; i < TLD_COUNT(separators); i++)
        if (*text.at != decimal_mark && slice_starts(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

static size_t take_digits(struct slice *text, double *value)
{
    const char *start = text->at;
    for (; text->at < text->end && is_digit(*text->at); text->at++)
        *value = *value * 10 + (*text->at - '0');
    return (size_t)(text->at - start);
}

/* The last group has three digits. In India, those before it have two. */
static bool read_whole_part(struct slice text, char decimal_mark, double *value)
{
    size_t digits = take_digits(&text, value);
    if (text.at == text.end)
        return digits > 0;
    for (size_t size; digits > 0 && digits <= 3 && (size = separator_size(text, decimal_mark));) {
        text.at += size;
        digits = take_digits(&text, value);
        if (text.at == text.end || digits < 2)
            return digits == 3;
    }
    return false;
}

bool read_numeral(struct slice text, struct numeral *numeral)
{
    const bool is_negative = text.at < text.end && *text.at == '-';
    text.at += is_negative;
    *numeral = (struct numeral){0};
    struct slice decimals = {text.end, text.end};
    while (decimals.at > text.at && is_digit(decimals.at[-1]))
        decimals.at--;
    double fraction = 0;
    if (decimals.at > text.at && (decimals.at[-1] == '.' || decimals.at[-1] == ',')) {
        text.end = decimals.at - 1;
        numeral->mark = *text.end;
        numeral->decimals = take_digits(&decimals, &fraction);
    }
    if (numeral->decimals >= TLD_MOST_DIGITS ||
        !read_whole_part(text, numeral->mark, &numeral->value))
        return false;
    numeral->value += fraction / (double)tld_powers_of_ten[numeral->decimals];
    numeral->value *= is_negative ? -1 : 1;
    return true;
}

bool read_printed_value(struct slice line, double *value)
{
    struct numeral numeral;
    line.end -= line.at < line.end && line.end[-1] == ',';
    const bool is_value = read_numeral(line, &numeral) && numeral.decimals == PRINTED_DECIMALS;
    *value = numeral.value;
    return is_value;
}

bool is_printed_value(struct slice text)
{
    double value;
    return read_printed_value(text, &value);
}
