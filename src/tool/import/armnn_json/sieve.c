/*
 * A `line` is as the log has it, its `body` is that without the prefix, and its `text` is the body
 * without the space around it. intrusion.h says what a head, an intruder and a tail are.
 *
 * A function that offers something to the scanner leaves it as it was on JSON_MISFIT, so
 * that the next can be tried. sift_line() has their order.
 */
#include "import/armnn_json/sieve.h"

#include <stdlib.h>
#include <string.h>

#include "import/armnn_json/intrusion.h"
#include "import/armnn_json/numeral.h"
#include "import/armnn_json/style.h"

enum {
    LONGEST_BROKEN_LINE = 4096,
    MOST_INTRUDERS = 32 /* between a line's head and its tail */
};

struct sieve {
    const struct json_site *site;
    struct json_style style;
    struct json_scanner scanner;
    struct json_sifted result;
    struct slice rest;                /* what follows the current line */
    size_t indents[JSON_DEEPEST + 1]; /* of the line that opened each depth */
    size_t last_indent;               /* of the latest line that fitted */
    bool has_left_out;                /* any line, as another writer's */
    tld_bytes joined;                 /* room for a head with its tail */
};

static void note_doubt(struct sieve *sieve, struct slice line)
{
    if (sieve->result.doubts++ == 0)
        sieve->result.doubt = line.at;
}

static bool starts_number(struct slice text)
{
    return text.at < text.end && (is_digit(*text.at) || *text.at == '-');
}

static bool has_only(struct slice text, const char *characters)
{
    return text.at + strspn(text.at, characters) >= text.end;
}

/* Whether a line is indented too little for this depth, as those of other writers are. */
static bool is_shallow(const struct sieve *sieve, struct slice body)
{
    const size_t margin = sieve->style.margin;
    const size_t opening = sieve->indents[sieve->scanner.place.depth];
    if (!sieve->style.is_indented || opening <= margin)
        return false;
    if (sieve->scanner.place.in_raw && starts_number(slice_trim(body)))
        return indentation(body) <= opening;
    /* Any other line has some slack, for tabs that became spaces. */
    return indentation(body) <= (margin + opening) / 2;
}

/* Whether it starts as a number, but not as one of Arm NN's, which all have six decimals. */
static bool is_odd_number(const struct sieve *sieve, struct slice text)
{
    return sieve->style.as_printed && starts_number(text) && !is_printed_value(text);
}

/* Gives the scanner some text, and notes the indentation of each depth that it opens. */
static enum json_fit scan(struct sieve *sieve, struct slice text, size_t indent)
{
    size_t depth = sieve->scanner.place.depth;
    const enum json_fit fit = json_scan_line(&sieve->scanner, &text);
    while (depth < sieve->scanner.place.depth)
        sieve->indents[++depth] = indent;
    if (fit == JSON_FITS) {
        sieve->last_indent = indent;
        sieve->result.stop = text.end;
    }
    return fit;
}

/* Offers a line as it is, unless its looks rule it out. */
static enum json_fit offer(struct sieve *sieve, struct slice body)
{
    const struct slice text = slice_trim(body);
    if (slice_size(text) == 0 || *text.at == ',' || is_shallow(sieve, body))
        return JSON_MISFIT;
    /* With no indentation to go by, only the decimals tell another writer's number. */
    if (!sieve->style.is_indented && is_odd_number(sieve, text) && !slice_find(text, "]"))
        return JSON_MISFIT;
    return scan(sieve, text, indentation(body));
}

/* A prompt or a progress message has no line break, and so stands before the indentation. */
static enum json_fit offer_after_prompt(struct sieve *sieve, struct slice body)
{
    const char *tabs = slice_find(slice_trim(body), "\t\t");
    if (!tabs || !sieve->style.is_indented || sieve->result.prefix.likeness == NO_PREFIX)
        return JSON_MISFIT;
    return offer(sieve, (struct slice){tabs, body.end});
}

/* Takes lines off `rest` up to the first that is no console's, and returns that one's body. */
static struct slice take_past_intruders(const struct sieve *sieve, struct slice *rest)
{
    for (size_t skipped = 0;; skipped++) {
        const struct slice line = take_line(rest);
        struct slice body = line;
        if (strip_prefix(&sieve->result.prefix, &body) && body.at > line.at)
            body.at += slice_starts(body, " "); /* the prefix's own space */
        if (skipped == MOST_INTRUDERS || !starts_console_line(body))
            return body;
    }
}

/* Offers the line that `head`, which has its prefix, makes with `tail`. */
static enum json_fit offer_joined(struct sieve *sieve, struct slice head, struct slice tail)
{
    tld_bytes *joined = &sieve->joined;
    joined->count = 0;
    if (!tld_bytes_append(joined, head.at, slice_size(head)) ||
        !tld_bytes_append(joined, tail.at, slice_size(tail)) || !TLD_APPEND(*joined, '\0'))
        return JSON_NO_MEMORY;
    struct slice body = slice_of((const char *)joined->at);
    if (!strip_prefix(&sieve->result.prefix, &body) || is_odd_number(sieve, slice_trim(body)))
        return JSON_MISFIT;
    const enum json_fit fit = offer(sieve, body);
    if (fit == JSON_FITS)
        sieve->result.stop = tail.end; /* in the log, not in the copy */
    return fit;
}

/* Whether `body` starts a value in a `raw` array and `tail` ends it. */
static bool is_broken_value(const struct sieve *sieve, struct slice body, struct slice tail)
{
    return sieve->scanner.place.in_raw && starts_number(slice_trim(body)) &&
           !is_shallow(sieve, body) && is_shallow(sieve, tail) && !slice_is_blank(tail) &&
           has_only(slice_trim(tail), "0123456789.,");
}

/* Whether `body` starts the key of a workload and `tail` ends it. */
static bool is_broken_name(struct slice body, struct slice tail)
{
    return slice_starts(slice_trim(body), "\"") && slice_find(tail, "Workload_Execute_#") &&
           !slice_starts(slice_trim(tail), "\"");
}

/* Tries each way in which `line` and `tail` can be the two parts of one line. */
static enum json_fit offer_with_tail(struct sieve *sieve, struct slice line, struct slice body,
                                     struct slice tail)
{
    const char *text = slice_trim(body).at;
    const char *intruder = find_intruder(body, tail);
    enum json_fit fit = JSON_MISFIT;
    if (intruder && intruder > text)
        fit = offer_joined(sieve, (struct slice){line.at, intruder}, tail);
    /* If nothing shows where the intruder starts, a value can at least keep its place. */
    if (fit == JSON_MISFIT && is_broken_value(sieve, body, tail)) {
        fit = json_scan_unknown(&sieve->scanner, !slice_ends(slice_trim(tail), ","));
        note_doubt(sieve, line);
    }
    /* An intruder in the indentation leaves the tail too shallow. */
    if (fit == JSON_MISFIT && is_shallow(sieve, tail))
        fit = offer_joined(sieve, (struct slice){line.at, text}, tail);
    /* A layer's name can have a line break of its own, which looks just like an intruder's. */
    if (fit == JSON_MISFIT && is_broken_name(body, tail)) {
        fit = offer_joined(sieve, (struct slice){line.at, line.end + 1}, tail);
        note_doubt(sieve, line);
    }
    return fit;
}

/* Offers `line` as the head of a broken one. If that fits, its tail is used up too. */
static enum json_fit offer_mended(struct sieve *sieve, struct slice line, struct slice body)
{
    struct slice after_tail = sieve->rest;
    const struct slice tail = take_past_intruders(sieve, &after_tail);
    const bool is_last_line = line.end == sieve->rest.end;
    if (is_last_line || slice_size(line) > LONGEST_BROKEN_LINE ||
        slice_size(tail) > LONGEST_BROKEN_LINE)
        return JSON_MISFIT;
    const enum json_fit fit = offer_with_tail(sieve, line, body, tail);
    if (fit == JSON_FITS)
        sieve->rest = after_tail;
    return fit;
}

/* An intruder of digits can leave a line that fits. Only the tail after it gives it away. */
static bool is_followed_by_tail(const struct sieve *sieve, struct slice body)
{
    const struct slice text = slice_trim(body);
    if (!sieve->style.as_printed || is_printed_value(text) || slice_find(text, "]"))
        return false;
    struct slice rest = sieve->rest;
    const struct slice tail = take_past_intruders(sieve, &rest);
    return slice_size(tail) == 0 || is_broken_value(sieve, body, tail);
}

static bool could_be_value(const struct sieve *sieve, struct slice text)
{
    struct numeral numeral;
    text.end -= slice_ends(text, ",");
    return sieve->scanner.place.in_raw && read_numeral(text, &numeral) &&
           (!sieve->style.as_printed || numeral.decimals == PRINTED_DECIMALS);
}

/* Of a line that does not fit: whether it is the document's all the same, which is then broken. */
static bool must_be_data(const struct sieve *sieve, struct slice body, bool has_prefix)
{
    const struct slice text = slice_trim(body);
    if (slice_ends(text, "\"raw\": [") || (slice_find(text, "_#") && slice_ends(text, "\": {")))
        return true;
    if (!has_prefix || is_shallow(sieve, body))
        return false;
    return sieve->style.is_indented ? is_digit(*text.at) || strchr("\"{}]", *text.at)
                                    : could_be_value(sieve, text);
}

/* Of a line that is left out: whether it is so like the document's that the user must be told. */
static bool may_be_data(const struct sieve *sieve, struct slice body, bool has_prefix)
{
    const struct slice text = slice_trim(body);
    if (could_be_value(sieve, last_word(text)))
        return true;
    if (!has_prefix)
        return false;
    if (starts_number(text) || *text.at == '.')
        return sieve->scanner.place.in_raw &&
               (!sieve->style.is_indented || has_only(text, "-0123456789.,"));
    return strchr("\"{}]", *text.at);
}

/* Takes a line, mends it or leaves it out. Any result but JSON_FITS ends the document. */
static enum json_fit sift_line(struct sieve *sieve, struct slice line)
{
    struct slice body = line;
    const bool has_prefix = strip_prefix(&sieve->result.prefix, &body);
    if (slice_is_blank(body))
        return JSON_FITS;

    enum json_fit fit = JSON_MISFIT;
    if (has_prefix && is_followed_by_tail(sieve, body))
        fit = offer_mended(sieve, line, body);
    if (has_prefix && fit == JSON_MISFIT)
        fit = offer(sieve, body);
    /* Commas that seem to be in a number may be an intruder's. */
    if (fit != JSON_MISFIT && fit != JSON_COMMAS)
        return fit;

    enum json_fit mended = offer_mended(sieve, line, body);
    if (has_prefix && mended == JSON_MISFIT)
        mended = offer_after_prompt(sieve, body);
    if (mended != JSON_MISFIT)
        return mended;

    if (fit == JSON_COMMAS || must_be_data(sieve, body, has_prefix))
        return fit;
    if (may_be_data(sieve, body, has_prefix))
        note_doubt(sieve, line);
    sieve->has_left_out = true;
    return JSON_FITS;
}

/* Takes the next line off `rest`, and says whether it starts with a closing brace. */
static bool take_closing_line(const struct sieve *sieve, struct slice *rest)
{
    return slice_starts(slice_trim(take_past_intruders(sieve, rest)), "}");
}

/* Whether the brace in `line` was that of "ArmNN". After a stray or a lost line, it comes early. */
static bool was_own_brace(const struct sieve *sieve, struct slice line)
{
    const bool is_level_with_key =
        sieve->style.is_indented && sieve->last_indent <= sieve->style.key_indent;
    const bool line_goes_on = sieve->result.stop < slice_trim(line).end;
    const bool none_is_spare = sieve->site->braces_pair_up && !sieve->has_left_out;
    if (is_level_with_key || line_goes_on || none_is_spare)
        return true;
    /* Or else just one more must follow, for the root. */
    struct slice rest = sieve->rest;
    for (size_t skipped = 0; skipped <= MOST_INTRUDERS; skipped++)
        if (take_closing_line(sieve, &rest))
            return !take_closing_line(sieve, &rest);
    return false;
}

/* Scans the opening brace, and the first line of members. */
static enum json_fit open_document(struct sieve *sieve, struct slice line)
{
    const char *brace = sieve->site->brace;
    const size_t indent = sieve->style.key_indent;
    sieve->scanner.forgiving = true;
    enum json_fit fit = scan(sieve, (struct slice){brace, brace + 1}, indent);
    if (fit == JSON_FITS)
        fit = scan(sieve, slice_trim(line), indent);
    /* From here on, only indentation can show that a faulty line is no other writer's. */
    sieve->scanner.forgiving = sieve->style.is_indented;
    return fit;
}

/* `fit` is that of `line`, the last that was read. */
static struct json_sifted conclude(const struct sieve *sieve, struct slice line, enum json_fit fit)
{
    struct json_sifted result = sieve->result;
    const bool is_open = sieve->scanner.place.depth > 0;
    const bool broke_at_end = fit == JSON_MISFIT && line.end == sieve->site->end;
    result.skeleton = sieve->scanner.skeleton;
    result.is_cut = is_open && (fit == JSON_FITS || broke_at_end);
    result.fit = fit == JSON_FITS && (is_open || !was_own_brace(sieve, line)) ? JSON_MISFIT : fit;
    if (result.fit != JSON_FITS)
        result.stop = line.at;
    return result;
}

struct json_sifted json_sift(const struct json_site *site, const char *first, struct prefix prefix,
                             size_t most_numbers)
{
    const struct json_style style = json_style_of(site);
    struct sieve sieve = {
        .site = site,
        .style = style,
        .scanner = {.most_numbers = most_numbers, .as_printed = style.as_printed},
        .result = {.prefix = prefix},
        .rest = {first, site->end},
    };
    struct slice line = take_line(&sieve.rest);
    enum json_fit fit = open_document(&sieve, line);
    while (fit == JSON_FITS && sieve.scanner.place.depth > 0 && slice_size(sieve.rest) > 0) {
        line = take_line(&sieve.rest);
        fit = sift_line(&sieve, line);
    }
    free(sieve.joined.at);
    return conclude(&sieve, line, fit);
}
