#include "import/armnn_json/extract.h"

#include <string.h>

/* Sifts from `first`, and lets the lines' prefixes differ ever more until the document is whole. */
static struct json_sifted sift_loosening(const struct json_site *site, const char *first,
                                         size_t most_numbers)
{
    struct prefix prefix = {json_site_prefix(site), SAME_WRITER};
    struct json_sifted best = json_sift(site, first, prefix, most_numbers);
    while (best.fit == JSON_MISFIT && slice_size(prefix.sample) > 0 &&
           ++prefix.likeness < LIKENESS_COUNT) {
        json_skeleton_free(&best.skeleton); /* a misfit is kept only to say where it failed */
        struct json_sifted next = json_sift(site, first, prefix, most_numbers);
        if (next.fit != JSON_MISFIT || next.stop > best.stop)
            best = next;
        else
            json_skeleton_free(&next.skeleton);
    }
    return best;
}

/* Whether just one more brace follows, for the root. */
static bool closes_root(struct slice rest)
{
    rest = slice_trim(rest);
    return slice_starts(rest, "}") &&
           !slice_starts(slice_trim((struct slice){rest.at + 1, rest.end}), "}");
}

/* Replaces `sifted` if the document is JSON as it stands, however its lines are laid out. */
static bool scan_as_it_stands(const struct json_site *site, size_t most_numbers,
                              struct json_sifted *sifted)
{
    struct json_scanner scanner = {.most_numbers = most_numbers};
    struct slice text = {site->brace, site->end};
    const tld_bytes *kept = &scanner.skeleton.text;
    /* Only a line break within a string is kept, and that shows an intruder. */
    const bool is_json = json_scan_line(&scanner, &text) == JSON_FITS && scanner.place.depth == 0 &&
                         !memchr(kept->at, '\n', kept->count) &&
                         (site->braces_pair_up || closes_root((struct slice){text.end, site->end}));
    json_skeleton_free(is_json ? &sifted->skeleton : &scanner.skeleton);
    if (is_json)
        *sifted = (struct json_sifted){scanner.skeleton, .stop = text.end};
    return is_json;
}

/* The key of the first event, which follows any details of the network; or NULL. */
static const char *find_events(const struct json_site *site)
{
    const char *label = slice_find((struct slice){site->brace, site->end}, "_measurements_#");
    return label ? memrchr(site->brace, '"', (size_t)(label - site->brace)) : NULL;
}

struct json_sifted json_extract(const struct json_site *site, size_t most_numbers)
{
    /* Arm NN 21.08 opens its details with "Name": "..." {, which is not JSON. */
    const char *events = find_events(site);
    if (events && slice_find((struct slice){site->brace, events}, "\" {"))
        return sift_loosening(site, events, most_numbers);

    struct json_sifted whole = sift_loosening(site, site->brace + 1, most_numbers);
    if (whole.fit != JSON_MISFIT || scan_as_it_stands(site, most_numbers, &whole))
        return whole;
    const bool broke_in_details = events && whole.stop < line_start(site->brace, events);
    if (!broke_in_details)
        return whole;
    /* The times are worth having without the details. */
    json_skeleton_free(&whole.skeleton);
    struct json_sifted times = sift_loosening(site, events, most_numbers);
    times.doubt = whole.stop;
    times.doubts++;
    return times;
}
