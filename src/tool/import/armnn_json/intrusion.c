#include "import/armnn_json/intrusion.h"

#include <ctype.h>
#include <string.h>

#include "base/compiler.h"
#include "import/armnn_json/numeral.h"
#include "import/armnn_json/prefix.h"

bool starts_console_line(struct slice text)
{
    static const char *const openings[] = {
        "[0.0]", "<0>[0.0]", "Trace:", "Debug:", "Info:", "Warning:", "Error:", "Fatal:"};
    for (size_t i = 0; i < TLD_COUNT(openings) && text.at < text.end; i++) {
        const struct prefix opening = {slice_of(openings[i]), SAME_WORDS};
        if (*text.at == *openings[i] && strip_prefix(&opening, &text))
            return true;
    }
    return false;
}

static const char *by_opening(struct slice line)
{
    for (; line.at < line.end; line.at++)
        if (starts_console_line(line))
            return line.at;
    return NULL;
}

static size_t count_digits(struct slice text)
{
    size_t count = 0;
    while (count < slice_size(text) && is_digit(text.at[count]))
        count++;
    return count;
}

/* The tail's digits say how many of a value's decimals are in the head. */
static const char *by_decimals(struct slice line, struct slice tail)
{
    line = slice_trim(line);
    const size_t whole = count_digits(line);
    const char *mark = line.at + whole;
    if (whole == 0 || mark == line.end)
        return NULL;
    if (slice_find(tail, "."))
        return *mark == '[' || isupper((unsigned char)*mark) ? mark : NULL;
    const size_t in_head = PRINTED_DECIMALS - TLD_MIN(count_digits(tail), PRINTED_DECIMALS);
    if (*mark != '.' || count_digits((struct slice){mark + 1, line.end}) < in_head)
        return NULL;
    const char *cut = mark + 1 + in_head;
    return cut + (slice_size(tail) == 0 && cut < line.end && *cut == ',');
}

/* The tail completes a phrase that every profile has. The longest match wins. */
static const char *by_phrase(struct slice line, struct slice tail)
{
    static const char *const phrases[] = {"\"type\": \"Measurement\",",
                                          "\"type\": \"Event\",",
                                          "\"raw\": [",
                                          "\"unit\": \"us\"",
                                          "\"Wall clock time_#",
                                          "\"Wall clock time (Start)_#",
                                          "\"Wall clock time (Stop)_#",
                                          "Workload_Execute_#",
                                          "\": {",
                                          "],",
                                          "},",
                                          "}"};
    const char *cut = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < TLD_COUNT(phrases); i++) {
        for (size_t size = strlen(phrases[i]); size > longest; size--) {
            const char *rest = phrases[i] + size;
            const bool completes = *rest ? slice_starts(tail, rest) : slice_size(tail) == 0;
            const char *head =
                completes ? memmem(line.at, slice_size(line), phrases[i], size) : NULL;
            if (head) {
                cut = head + size;
                longest = size;
            }
        }
    }
    return cut;
}

const char *find_intruder(struct slice line, struct slice tail)
{
    const char *cut = by_opening(line);
    cut = cut ? cut : by_decimals(line, tail);
    return cut ? cut : by_phrase(line, tail);
}
