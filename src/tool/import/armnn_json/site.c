#include "import/armnn_json/site.h"

#include <string.h>

enum {
    LONGEST_PREFIX = 1024
};

static const char root_key[] = "\"ArmNN\"";

/* Takes `mark` off `text`, with any space before it. */
static bool take_mark(struct slice *text, const char *mark)
{
    return strip_prefix(&(struct prefix){slice_of(mark), SAME_WORDS}, text);
}

bool json_find_site(struct slice text, struct json_site *site)
{
    const char *key;
    for (struct slice rest = text; (key = slice_find(rest, root_key));) {
        rest.at = key + strlen(root_key);
        /* A backslash would start an escaped line break: the document is inside a string. */
        if (take_mark(&rest, ":{") && !slice_starts(rest, "\\")) {
            *site = (struct json_site){line_start(text.at, key), key, rest.at - 1, text.end};
            return true;
        }
    }
    return false;
}

/* Whether `text` has a key that only Arm NN's profiles have. */
static bool has_profile_key(struct slice text)
{
    return slice_find(text, "_measurements_#") || slice_find(text, "\"inference_measurements") ||
           slice_find(text, "\"Graph\":[") || slice_find(text, "\"GUID\"");
}

/* Arm NN makes its key the first of an object. A logger's prefix can come between the two. */
static bool is_first_member(const char *first, const struct json_site *site)
{
    const struct slice same_line = slice_trim((struct slice){site->line, site->key});
    const struct slice earlier_lines = slice_trim((struct slice){first, site->line});
    return slice_ends(same_line, "{") || slice_ends(earlier_lines, "{");
}

/* Whether the object that starts `text` is closed, and had a member by then. */
static bool closes_with_members(struct slice text)
{
    const char *closing = slice_find(text, "}");
    return closing && slice_find((struct slice){text.at, closing}, "\":");
}

bool json_find_profile_site(struct slice text, struct json_site *site)
{
    for (; json_find_site(text, site); text.at = site->brace + 1) {
        struct slice value = {site->brace, text.end};
        struct json_site next;
        if (json_find_site(value, &next))
            value.end = next.key;
        /* A profile that is empty, or was cut early, can be known only by how it opens. */
        if (has_profile_key(value) ||
            (is_first_member(text.at, site) && !closes_with_members(value)))
            return true;
    }
    return false;
}

struct slice json_site_prefix(const struct json_site *site)
{
    struct slice prefix = slice_trim((struct slice){site->line, site->key});
    /* The JSON itself can start on this line, with the root's brace and other members. */
    if (slice_ends(prefix, "{"))
        prefix.end--;
    else if (slice_ends(prefix, ",") && slice_find(prefix, "{"))
        prefix.end = slice_find(prefix, "{");
    if (slice_size(prefix) > LONGEST_PREFIX)
        prefix.end = prefix.at;
    return slice_trim(prefix);
}

/* Whether `rest`, which is trimmed and ends the text, is the start of the line with the key. */
static bool is_cut_key_line(struct slice rest, const char *text_end, const struct prefix *prefix)
{
    const bool has_whole_prefix = strip_prefix(prefix, &rest);
    if (!has_whole_prefix && rest.end == text_end && line_start(rest.at, rest.end) == rest.at)
        return true;
    rest = slice_trim(rest);
    rest.end -= slice_ends(rest, ":");
    return strncmp(rest.at, root_key, slice_size(rest)) == 0;
}

const char *json_find_cut_opening(struct slice text, const struct prefix *prefix)
{
    const char *brace = memrchr(text.at, '{', slice_size(text));
    if (!brace)
        return NULL;
    struct slice before = {line_start(text.at, brace), brace};
    if (!strip_prefix(prefix, &before) || !slice_is_blank(before))
        return NULL;
    const struct slice after = slice_trim((struct slice){brace + 1, text.end});
    return is_cut_key_line(after, text.end, prefix) ? brace : NULL;
}
