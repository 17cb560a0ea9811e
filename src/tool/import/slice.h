/* Pieces and lines of a text, for the importers that hold all of it. */
#ifndef TLD_IMPORT_SLICE_H
#define TLD_IMPORT_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/array.h"

/* Part of a text that is held elsewhere. */
struct slice {
    const char *at, *end;
};

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, string + strlen(string)};
}

static inline struct slice slice_of_bytes(tld_bytes text)
{
    return (struct slice){(const char *)text.at, (const char *)text.at + text.count};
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

void skip_space(struct slice *slice);

/* Takes `start` off `text`, if it starts so. */
bool take_start(struct slice *text, const char *start);

/* What follows the last space. */
struct slice last_word(struct slice text);

/* Takes the first line off `text`, and returns it without its line break. */
struct slice take_line(struct slice *text);

/* Where the line that holds `at` starts, which is `first` at the earliest. */
const char *line_start(const char *first, const char *at);

/* In columns. */
size_t indentation(struct slice line);

#endif
