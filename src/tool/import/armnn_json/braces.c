#include "import/armnn_json/braces.h"

#include <string.h>

/* A line without any prefix, and trimmed. It may be that only the key's line has the prefix. */
static struct slice text_of(struct slice line, const struct prefix *prefix)
{
    line = slice_trim(line);
    if (slice_size(line) > 0 && !strchr("\"{}]", *line.at))
        (void)strip_prefix(prefix, &line);
    return slice_trim(line);
}

/* Whether a line can go on from `last`, which is an object's latest. Both are trimmed. */
static bool continues(struct slice last, struct slice text)
{
    if (slice_starts(text, "{") || slice_starts(text, "[{"))
        return slice_ends(last, ":") || slice_ends(last, "},") || slice_ends(last, "[");
    return slice_size(text) > 0 && strchr("\"}],:", *text.at);
}

/*
 * Takes lines off `rest`, up to one that opens an unrelated object, and says whether their braces
 * pair up. Lines that do not start as JSON's do are passed over.
 */
static bool take_object(struct slice *rest, const struct prefix *prefix)
{
    struct slice last = {rest->at, rest->at};
    ptrdiff_t open = 0;
    for (struct slice after = *rest; slice_size(after) > 0; *rest = after) {
        const struct slice line = take_line(&after);
        const struct slice text = text_of(line, prefix);
        if (!continues(last, text)) {
            if (!slice_find(line, "{"))
                continue;
            if (slice_size(last) > 0)
                break;
        }
        for (const char *at = line.at; at < line.end && open >= 0; at++)
            open += (*at == '{') - (*at == '}');
        last = slice_trim(line);
    }
    return open == 0;
}

bool json_braces_pair_up(struct json_braces *braces, const struct json_site *site)
{
    const struct prefix prefix = {json_site_prefix(site), SAME_FIELDS};
    while (braces->rest.at <= site->key)
        braces->pair_up = take_object(&braces->rest, &prefix);
    return braces->pair_up;
}
