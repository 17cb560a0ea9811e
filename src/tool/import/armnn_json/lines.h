/*
 * Lines of a log, and the prefix that a logger, a console or a quotation puts before each. No kind
 * of prefix is known by name: one line gives a sample, and the others are held against it.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_LINES_H
#define TLD_IMPORT_ARMNN_JSON_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Part of a text that is held elsewhere. */
struct slice {
    const char *at, *end;
};

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, string + strlen(string)};
}

static inline size_t slice_size(struct slice slice)
{
    return (size_t)(slice.end - slice.at);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

const char *slice_find(struct slice slice, const char *part); /* or NULL */
bool slice_starts(struct slice slice, const char *start);
bool slice_ends(struct slice slice, const char *ending);
bool slice_is(struct slice slice, const char *text);
bool slice_is_blank(struct slice slice);
struct slice slice_trim(struct slice slice);

/* What follows the last space. */
struct slice last_word(struct slice text);

/* Takes the first line off `text`, and returns it without its line break. */
struct slice take_line(struct slice *text);

/* Where the line that holds `at` starts, which is `first` at the earliest. */
const char *line_start(const char *first, const char *at);

/* In columns. */
size_t indentation(struct slice line);

/* How far a line's prefix may differ from the sample, from least to most. */
enum likeness {
    SAME_WRITER, /* in dates and times only */
    SAME_WORDS,  /* in any number, such as a process id */
    SAME_FIELDS, /* in anything but its number of fields */
    NO_PREFIX,   /* the sample's line had one, and the others have none */
    LIKENESS_COUNT
};

struct prefix {
    struct slice sample; /* trimmed */
    enum likeness likeness;
};

/* Takes the prefix off `line`, and leaves the indentation. False if it has another, or none. */
bool strip_prefix(const struct prefix *prefix, struct slice *line);

#endif
