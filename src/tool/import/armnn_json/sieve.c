#include "import/armnn_json/sieve.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "import/armnn_json/intrusion.h"
#include "import/armnn_json/numeral.h"

enum {
    LONGEST_PREFIX = 1024,
    LONGEST_BROKEN_LINE = 4096,
    RAW_DEPTH = 3,       /* of the first `raw`, below "ArmNN" */
    STYLE_SAMPLE = 4096, /* the bytes that show how a document writes its values */
    MOST_INTRUDERS = 32  /* between a line's head and its tail */
};

static const char root_key[] = "\"ArmNN\"";

struct sieve {
    struct json_sifted result;
    struct json_scanner scanner;
    struct slice rest;
    bool is_indented;
    size_t margin;                    /* the indentation that every line has */
    size_t indents[JSON_DEEPEST + 1]; /* of the line that opened each depth */
    size_t last_indent;
    tld_bytes joined;
};

bool json_find_site(struct slice text, struct json_site *site)
{
    const char *key;
    for (struct slice rest = text; (key = slice_find(rest, root_key));) {
        rest.at = key + strlen(root_key);
        const struct prefix opening = {{":{", &":{"[2]}, SAME_WORDS};
        /* A backslash would start an escaped line break: the document is inside a string. */
        if (strip_prefix(&opening, &rest) && !slice_starts(rest, "\\")) {
            *site = (struct json_site){line_start(text.at, key), key, rest.at - 1, text.end};
            return true;
        }
    }
    return false;
}

static void doubt(struct sieve *sieve, struct slice line)
{
    if (sieve->result.doubts++ == 0)
        sieve->result.doubt = line.at;
}

static bool starts_number(struct slice text)
{
    return text.at < text.end && (is_digit(*text.at) || *text.at == '-');
}

/* Other writers start at the margin, or near it. The slack is for tabs that became spaces. */
static bool is_shallow(const struct sieve *sieve, struct slice line)
{
    const size_t opening = sieve->indents[sieve->scanner.place.depth];
    const bool is_value = sieve->scanner.place.in_raw && starts_number(slice_trim(line));
    return sieve->is_indented && opening > sieve->margin &&
           indentation(line) <= (is_value ? opening : (sieve->margin + opening) / 2);
}

static bool is_printed_value(struct slice text)
{
    double value;
    return read_printed_value(text, &value);
}

static enum json_fit scan(struct sieve *sieve, struct slice text, size_t indent)
{
    size_t depth = sieve->scanner.place.depth;
    const enum json_fit fit = json_scan_line(&sieve->scanner, &text);
    while (depth < sieve->scanner.place.depth)
        sieve->indents[++depth] = indent;
    if (!fit) {
        sieve->last_indent = indent;
        sieve->result.stop = text.end;
    }
    return fit;
}

/* Offers the scanner a line without its prefix. Where indentation is lost, decimals must tell. */
static enum json_fit offer(struct sieve *sieve, struct slice line)
{
    const struct slice text = slice_trim(line);
    const bool is_foreign_number = !sieve->is_indented && sieve->scanner.as_printed &&
                                   starts_number(text) && !is_printed_value(text) &&
                                   !slice_find(text, "]");
    if (is_shallow(sieve, line) || is_foreign_number || slice_size(text) == 0 || *text.at == ',')
        return JSON_MISFIT;
    return scan(sieve, text, indentation(line));
}

/* Takes the line that would be the tail of a broken one, without any prefix. */
static struct slice take_tail(const struct sieve *sieve, struct slice *rest)
{
    for (size_t skipped = 0;; skipped++) {
        const struct slice line = take_line(rest);
        struct slice tail = line;
        if (strip_prefix(&sieve->result.prefix, &tail) && tail.at > line.at)
            tail.at += slice_starts(tail, " ");
        if (skipped == MOST_INTRUDERS || !starts_console_line(tail))
            return tail;
    }
}

static enum json_fit offer_joined(struct sieve *sieve, struct slice head, struct slice tail)
{
    tld_bytes *joined = &sieve->joined;
    joined->count = 0;
    if (!tld_bytes_append(joined, head.at, slice_size(head)) ||
        !tld_bytes_append(joined, tail.at, slice_size(tail)) || !TLD_APPEND(*joined, 0))
        return JSON_NO_MEMORY;
    struct slice line = {(const char *)joined->at, (const char *)joined->at + joined->count - 1};
    if (!strip_prefix(&sieve->result.prefix, &line))
        return JSON_MISFIT;
    const struct slice text = slice_trim(line);
    if (starts_number(text) && sieve->scanner.as_printed && !is_printed_value(text))
        return JSON_MISFIT;
    const enum json_fit fit = offer(sieve, line);
    if (!fit)
        sieve->result.stop = tail.end;
    return fit;
}

/* Whether `body` starts a value in a `raw` array and `tail` ends it. */
static bool is_broken_value(const struct sieve *sieve, struct slice body, struct slice tail)
{
    if (!sieve->scanner.place.in_raw || !starts_number(slice_trim(body)) ||
        is_shallow(sieve, body) || !is_shallow(sieve, tail))
        return false;
    tail = slice_trim(tail);
    return tail.at + strspn(tail.at, "0123456789.,") >= tail.end && slice_size(tail) > 0;
}

/* Puts `line` together with its tail. `body` is the line without its prefix, if it has that. */
static enum json_fit mend(struct sieve *sieve, struct slice line, struct slice body)
{
    struct slice rest = sieve->rest;
    const struct slice tail = take_tail(sieve, &rest);
    if (line.end == rest.end || slice_size(line) > LONGEST_BROKEN_LINE ||
        slice_size(tail) > LONGEST_BROKEN_LINE)
        return JSON_MISFIT;
    const char *cut = find_intruder(body, tail);
    const char *text = slice_trim(body).at;
    enum json_fit fit = JSON_MISFIT;
    if (cut && cut > text)
        fit = offer_joined(sieve, (struct slice){line.at, cut}, tail);
    if (fit == JSON_MISFIT && is_broken_value(sieve, body, tail)) {
        fit = json_scan_unknown(&sieve->scanner, !slice_ends(slice_trim(tail), ","));
        doubt(sieve, line);
    }
    /* An intruder in the indentation leaves the tail too shallow. */
    if (fit == JSON_MISFIT && is_shallow(sieve, tail))
        fit = offer_joined(sieve, (struct slice){line.at, text}, tail);
    /* A layer's name with a line break in it looks just like one with an intruder. */
    if (fit == JSON_MISFIT && slice_starts(slice_trim(body), "\"") &&
        slice_find(tail, "Workload_Execute_#") && !slice_starts(slice_trim(tail), "\"")) {
        fit = offer_joined(sieve, (struct slice){line.at, line.end + 1}, tail);
        doubt(sieve, line);
    }
    if (!fit)
        sieve->rest = rest;
    return fit;
}

/* A prompt or a progress message has no line break, and so stands before the indentation. */
static enum json_fit offer_after_tabs(struct sieve *sieve, struct slice body)
{
    const char *tabs = slice_find(slice_trim(body), "\t\t");
    if (!tabs || !sieve->is_indented || sieve->result.prefix.likeness == NO_PREFIX)
        return JSON_MISFIT;
    return offer(sieve, (struct slice){tabs, body.end});
}

static struct slice last_word(struct slice text)
{
    const char *at = text.end;
    while (at > text.at && !is_space(at[-1]))
        at--;
    return (struct slice){at, text.end};
}

static bool could_be_value(const struct sieve *sieve, struct slice text)
{
    struct numeral numeral;
    text.end -= slice_ends(text, ",");
    return sieve->scanner.place.in_raw && read_numeral(text, &numeral) &&
           (!sieve->scanner.as_printed || numeral.decimals == PRINTED_DECIMALS);
}

/* Whether a line that does not fit is the document's all the same, which is then broken. */
static bool belongs(const struct sieve *sieve, struct slice body, bool has_prefix)
{
    const struct slice text = slice_trim(body);
    if (slice_ends(text, "\"raw\": [") || (slice_find(text, "_#") && slice_ends(text, "\": {")))
        return true;
    if (!has_prefix || is_shallow(sieve, body))
        return false;
    return sieve->is_indented ? is_digit(*text.at) || strchr("\"{}]", *text.at)
                              : could_be_value(sieve, text);
}

static bool may_be_data(const struct sieve *sieve, struct slice body, bool has_prefix)
{
    const struct slice text = slice_trim(body);
    if (could_be_value(sieve, last_word(text)))
        return true;
    if (!has_prefix)
        return false;
    if (starts_number(text) || *text.at == '.')
        return sieve->scanner.place.in_raw &&
               (!sieve->is_indented || text.at + strspn(text.at, "-0123456789.,") >= text.end);
    return strchr("\"{}]", *text.at);
}

/* An intruder of digits can leave a line that fits. Only the tail after it gives it away. */
static bool has_tail(const struct sieve *sieve, struct slice body)
{
    const struct slice text = slice_trim(body);
    if (!sieve->scanner.as_printed || is_printed_value(text) || slice_find(text, "]"))
        return false;
    struct slice rest = sieve->rest;
    const struct slice tail = take_tail(sieve, &rest);
    return slice_size(tail) == 0 || is_broken_value(sieve, body, tail);
}

static enum json_fit sift_line(struct sieve *sieve, struct slice line)
{
    struct slice body = line;
    const bool has_prefix = strip_prefix(&sieve->result.prefix, &body);
    if (slice_size(slice_trim(body)) == 0)
        return JSON_FITS;
    enum json_fit fit = has_prefix && has_tail(sieve, body) ? mend(sieve, line, body) : JSON_MISFIT;
    if (fit == JSON_MISFIT && has_prefix)
        fit = offer(sieve, body);
    if (fit != JSON_MISFIT && fit != JSON_COMMAS)
        return fit;
    enum json_fit second = mend(sieve, line, body);
    if (second == JSON_MISFIT && has_prefix)
        second = offer_after_tabs(sieve, body);
    if (second != JSON_MISFIT)
        return second;
    if (fit == JSON_COMMAS || belongs(sieve, body, has_prefix))
        return fit;
    if (may_be_data(sieve, body, has_prefix))
        doubt(sieve, line);
    return JSON_FITS;
}

static bool takes_brace(const struct sieve *sieve, struct slice *rest)
{
    return slice_starts(slice_trim(take_tail(sieve, rest)), "}");
}

/*
 * Whether the brace in `line` that closed "ArmNN" was its own. Where indentation does not show it,
 * just one more must follow, for the root: a stray brace or a lost line upsets the count.
 */
static bool closes_rightly(const struct sieve *sieve, struct slice line)
{
    if (sieve->is_indented && sieve->last_indent <= sieve->indents[1])
        return true;
    if (sieve->result.stop < slice_trim(line).end)
        return true;
    struct slice rest = sieve->rest;
    for (size_t skipped = 0; skipped <= MOST_INTRUDERS; skipped++)
        if (takes_brace(sieve, &rest))
            return !takes_brace(sieve, &rest);
    return false;
}

static size_t indentation_before(const char *first, const char *at)
{
    struct slice space = {at, at};
    while (space.at > first && (space.at[-1] == ' ' || space.at[-1] == '\t'))
        space.at--;
    return indentation(space);
}

/* A tool that rewrites numbers leaves no zero at the end of their decimals. */
static bool has_printed_values(struct slice text)
{
    while (text.at < text.end) {
        const struct slice line = slice_trim(take_line(&text));
        const struct slice word = last_word(line);
        if ((slice_ends(word, "0") || slice_ends(word, "0,")) && is_printed_value(word))
            return true;
        if (slice_find(line, ".000000,"))
            return true;
    }
    return false;
}

static void learn_style(struct sieve *sieve, const struct json_site *site)
{
    const char *raw = slice_find((struct slice){site->brace, site->end}, "\"raw\"");
    if (!raw)
        return;
    const size_t sample = TLD_MIN((size_t)(site->end - raw), STYLE_SAMPLE);
    sieve->scanner.as_printed = has_printed_values((struct slice){raw, raw + sample});
    const size_t outer = indentation_before(site->line, site->key);
    const size_t inner = indentation_before(site->brace, raw);
    const size_t step = inner > outer ? (inner - outer) / RAW_DEPTH : 0;
    sieve->is_indented = inner > outer + 1;
    sieve->margin = outer - TLD_MIN(outer, TLD_MAX(step, 1));
}

/* Reads the members from `first` on. The line that holds it is the document's for certain. */
static struct json_sifted sift(const struct json_site *site, const char *first,
                               struct prefix prefix, size_t most_numbers)
{
    struct sieve sieve = {
        {.prefix = prefix}, {.most_numbers = most_numbers, .forgiving = true}, {first, site->end}};
    learn_style(&sieve, site);
    const size_t indent = indentation_before(site->line, site->key);
    struct slice line = take_line(&sieve.rest);
    enum json_fit fit = scan(&sieve, (struct slice){site->brace, site->brace + 1}, indent);
    fit = fit ? fit : scan(&sieve, slice_trim(line), indent);
    sieve.scanner.forgiving = sieve.is_indented;
    while (!fit && sieve.scanner.place.depth > 0 && sieve.rest.at < sieve.rest.end) {
        line = take_line(&sieve.rest);
        fit = sift_line(&sieve, line);
    }
    const bool is_open = sieve.scanner.place.depth > 0;
    sieve.result.is_cut = is_open && (!fit || (fit == JSON_MISFIT && line.end == site->end));
    sieve.result.fit = !fit && (is_open || !closes_rightly(&sieve, line)) ? JSON_MISFIT : fit;
    if (sieve.result.fit)
        sieve.result.stop = line.at;
    sieve.result.skeleton = sieve.scanner.skeleton;
    free(sieve.joined.at);
    return sieve.result;
}

/* All before the key on its line, but for any of the JSON itself. */
static struct slice sample_prefix(const struct json_site *site)
{
    struct slice sample = slice_trim((struct slice){site->line, site->key});
    if (slice_ends(sample, "{"))
        sample.end--;
    else if (slice_ends(sample, ",") && slice_find(sample, "{"))
        sample.end = slice_find(sample, "{");
    if (slice_size(sample) > LONGEST_PREFIX)
        sample.end = sample.at;
    return slice_trim(sample);
}

/* Loosens the likeness of prefixes until the document is whole, or else keeps the longest try. */
static struct json_sifted sift_from(const struct json_site *site, const char *first,
                                    size_t most_numbers)
{
    struct prefix prefix = {sample_prefix(site), SAME_WRITER};
    struct json_sifted best = sift(site, first, prefix, most_numbers);
    while (best.fit == JSON_MISFIT && slice_size(prefix.sample) > 0 &&
           ++prefix.likeness < LIKENESS_COUNT) {
        json_skeleton_free(&best.skeleton);
        struct json_sifted next = sift(site, first, prefix, most_numbers);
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
static bool scan_unsifted(const struct json_site *site, size_t most_numbers,
                          struct json_sifted *sifted)
{
    struct json_scanner scanner = {.most_numbers = most_numbers};
    struct slice text = {site->brace, site->end};
    const tld_bytes *kept = &scanner.skeleton.text;
    /* Only a line break within a string is kept, and that shows an intruder. */
    const bool is_json = json_scan_line(&scanner, &text) == JSON_FITS && scanner.place.depth == 0 &&
                         !memchr(kept->at, '\n', kept->count) &&
                         closes_root((struct slice){text.end, site->end});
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

struct json_sifted json_sift(const struct json_site *site, size_t most_numbers)
{
    /* Arm NN 21.08 opens its details with "Name": "..." {, which is not JSON. */
    const char *events = find_events(site);
    if (events && slice_find((struct slice){site->brace, events}, "\" {"))
        return sift_from(site, events, most_numbers);

    struct json_sifted whole = sift_from(site, site->brace + 1, most_numbers);
    if (whole.fit != JSON_MISFIT || scan_unsifted(site, most_numbers, &whole))
        return whole;
    if (!events || whole.stop >= line_start(site->brace, events))
        return whole;
    /* The times are worth having without the details. */
    json_skeleton_free(&whole.skeleton);
    struct json_sifted times = sift_from(site, events, most_numbers);
    times.doubt = whole.stop;
    times.doubts++;
    return times;
}

const char *json_find_cut_opening(struct slice text, const struct prefix *prefix)
{
    const char *brace = memrchr(text.at, '{', slice_size(text));
    if (!brace)
        return NULL;
    struct slice before = {line_start(text.at, brace), brace};
    if (!strip_prefix(prefix, &before) || slice_size(slice_trim(before)) > 0)
        return NULL;
    struct slice after = slice_trim((struct slice){brace + 1, text.end});
    const bool is_in_prefix = !strip_prefix(prefix, &after) && after.end == text.end &&
                              line_start(after.at, after.end) == after.at;
    after = slice_trim(after);
    after.end -= slice_ends(after, ":");
    return is_in_prefix || strncmp(after.at, root_key, slice_size(after)) == 0 ? brace : NULL;
}
