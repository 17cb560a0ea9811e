#include "cut/range.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"

/* An end that is left out keeps its value. */
static bool parse_end(const char *text, uint64_t *value)
{
    return !*text || tld_parse_number(text, value);
}

static bool parse_ends(const char *text, struct inference_range *range)
{
    char first[64];
    if (snprintf(first, sizeof first, "%s", text) >= (int)sizeof first)
        return false;
    char *dash = strchr(first, '-');
    const char *last = dash ? dash + 1 : first;
    if (dash)
        *dash = '\0';
    return (*first || *last) && parse_end(first, &range->first) && parse_end(last, &range->last);
}

tld_status parse_inference_range(const char *text, struct inference_range *range,
                                 struct error *error)
{
    *range = (struct inference_range){1, NO_LAST_INFERENCE};
    if (!parse_ends(text, range))
        return error_set(error, "--inferences takes A-B, A, A- or -B, such as 2-4, not '%s'", text);
    if (range->first == 0 || range->last == 0)
        return error_set(error, "--inferences %s: inferences count from 1", text);
    if (range->first > range->last)
        return error_set(error, "--inferences %s is empty; put the lower number first", text);
    return TLD_OK;
}
