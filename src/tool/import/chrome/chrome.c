#include "import/chrome/chrome.h"

#include <ctype.h>
#include <stdio.h>

#include "import/chrome/names.h"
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

/* The byte at `at`, or EOF past the preamble. It peeks. */
static int byte_at(struct source *source, size_t at)
{
    const bool exists =
        at < LONGEST_PREAMBLE && (at < source->peeked.count || source_peek(source, at + 1) > at);
    return exists ? source->peeked.at[at] : EOF;
}

/* The place of the quote that ends the string at `at`, or of the preamble's end. */
static size_t closing_quote(struct source *source, size_t at)
{
    for (int byte; (byte = byte_at(source, ++at)) != '"' && byte != EOF;)
        at += byte == '\\';
    return at;
}

/*
 * Whether the first JSON value has, `level` brackets deep, `key` with a value that starts with
 * `opening`. What follows that value does not count: a log can start with a line of JSON.
 */
static bool has_member(struct source *source, int level, const char *key, const char *opening)
{
    int depth = 0;
    int byte;
    for (size_t at = 0; (byte = byte_at(source, at)) != EOF; at++) {
        if (byte == '{' || byte == '[') {
            depth++;
        } else if (byte == '}' || byte == ']') {
            if (--depth == 0)
                break;
        } else if (byte == '"') {
            const size_t colon = depth == level ? after(source, at, key) : 0;
            const size_t value = colon ? after(source, colon, ":") : 0;
            if (value && after(source, value, opening))
                return true;
            at = closing_quote(source, at);
        }
    }
    return false;
}

bool chrome_probe(struct source *source)
{
    const size_t start = after(source, 0, CHROME_BYTE_ORDER_MARK);
    if (after(source, start, "{"))
        return has_member(source, 1, "\"traceEvents\"", "[");
    const size_t array = after(source, start, "[");
    return array && after(source, array, "{") && has_member(source, 2, "\"ph\"", "\"");
}

bool chrome_is_export(struct source *source)
{
    return after(source, 0, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[") &&
           (has_member(source, 3, "\"args\"", "{\"network\":") ||
            has_member(source, 1, "\"" CHROME_STRUCTURE "\"", "["));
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
