#include "import/armnn_json/prefix.h"

#include <ctype.h>
#include <string.h>

/* Takes a number such as 4711, or a date or time such as 12-25 or 19:12:44.003. */
static struct slice take_figures(struct slice *text, bool *is_plain)
{
    const char *start = text->at;
    for (*is_plain = true; text->at < text->end; text->at++) {
        if (is_digit(*text->at))
            continue;
        if (!strchr(".,:-/", *text->at) || text->at + 1 == text->end || !is_digit(text->at[1]))
            break;
        *is_plain = false;
    }
    return (struct slice){start, text->at};
}

static struct slice take_digits(struct slice *text)
{
    const char *start = text->at;
    while (text->at < text->end && is_digit(*text->at))
        text->at++;
    return (struct slice){start, text->at};
}

/* Both start with a digit. */
static bool take_like_figures(struct slice *sample, struct slice *line, enum likeness likeness)
{
    bool is_plain;
    struct slice figures = take_figures(sample, &is_plain);
    if (is_plain) {
        const struct slice digits = take_digits(line);
        return likeness != SAME_WRITER || (slice_size(digits) == slice_size(figures) &&
                                           memcmp(digits.at, figures.at, slice_size(digits)) == 0);
    }
    for (;;) {
        (void)take_digits(&figures);
        if (slice_size(take_digits(line)) == 0)
            return false;
        if (figures.at == figures.end)
            return true;
        if (line->at == line->end || *line->at++ != *figures.at++)
            return false;
    }
}

/* Spaces do not count, since they pad numbers. */
static bool take_like_words(struct slice sample, struct slice *line, enum likeness likeness)
{
    while (sample.at < sample.end) {
        skip_space(&sample);
        skip_space(line);
        if (line->at == line->end)
            return false;
        if (is_digit(*sample.at) && is_digit(*line->at)
                ? !take_like_figures(&sample, line, likeness)
                : *sample.at++ != *line->at++)
            return false;
    }
    return true;
}

/* Takes all up to and including `mark`, or a word if the mark is a space. */
static bool take_field(struct slice *text, char mark)
{
    skip_space(text);
    const char *start = text->at;
    while (text->at < text->end && (mark == ' ' ? !is_space(*text->at) : *text->at != mark))
        text->at++;
    if (mark == ' ')
        return text->at > start;
    return text->at < text->end && *text->at++ == mark;
}

/* The punctuation that ends the sample is taken to end each of its fields. */
static bool take_like_fields(struct slice sample, struct slice *line)
{
    const char last = sample.end[-1];
    const char mark = (char)(ispunct((unsigned char)last) ? last : ' ');
    while (take_field(&sample, mark))
        if (!take_field(line, mark))
            return false;
    return true;
}

bool strip_prefix(const struct prefix *prefix, struct slice *line)
{
    if (prefix->likeness == NO_PREFIX || slice_size(prefix->sample) == 0)
        return true;
    struct slice rest = *line;
    const bool is_like = prefix->likeness == SAME_FIELDS
                             ? take_like_fields(prefix->sample, &rest)
                             : take_like_words(prefix->sample, &rest, prefix->likeness);
    if (is_like)
        *line = rest;
    return is_like;
}
