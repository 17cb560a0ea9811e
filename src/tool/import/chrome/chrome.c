#include "import/chrome/chrome.h"

#include <ctype.h>
#include <string.h>

#include "import/chrome/trace.h"

enum {
    LONGEST_PREAMBLE = 16 << 20 /* what may come before the first event */
};

/* The place after `word`, if only white space comes before it from `at`; else 0. It peeks. */
static size_t after(struct source *source, size_t at, const char *word)
{
    while (at < LONGEST_PREAMBLE && source_peek(source, at + 1) > at &&
           isspace(source->peeked.at[at]))
        at++;
    for (; *word; word++, at++)
        if (source_peek(source, at + 1) <= at || source->peeked.at[at] != (uint8_t)*word)
            return 0;
    return at;
}

/* Whether the preamble has `key`, a colon, and a value that starts with `opening`. */
static bool has_member(struct source *source, const char *key, const char *opening)
{
    const size_t length = strlen(key);
    for (size_t from = 0; from < LONGEST_PREAMBLE;) {
        const size_t size = source_peek(source, from + length);
        if (size < from + length)
            return false;
        const uint8_t *found = memmem(source->peeked.at + from, size - from, key, length);
        from = found ? (size_t)(found - source->peeked.at) + length : size - length + 1;
        const size_t value = found ? after(source, from, ":") : 0;
        if (value && after(source, value, opening))
            return true;
    }
    return false;
}

bool chrome_probe(struct source *source)
{
    const size_t start = after(source, 0, CHROME_BYTE_ORDER_MARK);
    if (after(source, start, "{"))
        return has_member(source, "\"traceEvents\"", "[");
    const size_t array = after(source, start, "[");
    return array && after(source, array, "{") && has_member(source, "\"ph\"", "\"");
}

tld_status chrome_import(struct source *source, tld_profile *profile,
                         const tld_problem_sink *problems)
{
    if (!profile)
        return TLD_OK;
    if (profile->is_for_details)
        return refuse_input(problems, TLD_RULE_UNREADABLE,
                            "is a Chrome trace, and --details takes only Arm NN's JSON profile");
#ifdef HAVE_JSON_C
    return chrome_read(source, profile, problems);
#else
    (void)source;
    return refuse_input(problems, TLD_RULE_BAD_JSON,
                        "is a Chrome trace, and this tldecode was built without json-c");
#endif
}
