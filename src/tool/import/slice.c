#include "import/slice.h"

enum {
    TAB_WIDTH = 8
};

const char *slice_find(struct slice slice, const char *part)
{
    return memmem(slice.at, slice_size(slice), part, strlen(part));
}

bool slice_starts(struct slice slice, const char *start)
{
    return slice_size(slice) >= strlen(start) && memcmp(slice.at, start, strlen(start)) == 0;
}

bool slice_ends(struct slice slice, const char *ending)
{
    const size_t size = strlen(ending);
    return slice_size(slice) >= size && memcmp(slice.end - size, ending, size) == 0;
}

bool slice_is(struct slice slice, const char *text)
{
    return slice_size(slice) == strlen(text) && slice_starts(slice, text);
}

void skip_space(struct slice *slice)
{
    while (slice->at < slice->end && is_space(*slice->at))
        slice->at++;
}

struct slice slice_trim(struct slice slice)
{
    skip_space(&slice);
    while (slice.end > slice.at && is_space(slice.end[-1]))
        slice.end--;
    return slice;
}

bool slice_is_blank(struct slice slice)
{
    skip_space(&slice);
    return slice.at == slice.end;
}

bool take_start(struct slice *text, const char *start)
{
    const bool has_it = slice_starts(*text, start);
    text->at += has_it ? strlen(start) : 0;
    return has_it;
}

struct slice last_word(struct slice text)
{
    const char *at = text.end;
    while (at > text.at && !is_space(at[-1]))
        at--;
    return (struct slice){at, text.end};
}

/* A progress bar ends its line with a carriage return alone. */
static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

struct slice take_line(struct slice *text)
{
    struct slice line = {text->at, text->at};
    while (line.end < text->end && !is_line_break(*line.end))
        line.end++;
    text->at = line.end + (line.end < text->end);
    return line;
}

const char *line_start(const char *first, const char *at)
{
    while (at > first && !is_line_break(at[-1]))
        at--;
    return at;
}

size_t indentation(struct slice line)
{
    size_t columns = 0;
    for (; line.at < line.end && is_space(*line.at); line.at++)
        columns += *line.at == '\t' ? TAB_WIDTH : 1;
    return columns;
}
