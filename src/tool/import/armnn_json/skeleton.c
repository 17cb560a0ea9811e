#include "import/armnn_json/skeleton.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "import/armnn_json/numeral.h"

static void *shrink(void *block, size_t size)
{
    void *smaller = size ? realloc(block, size) : NULL;
    return smaller ? smaller : block;
}

void json_skeleton_trim(struct json_skeleton *skeleton)
{
    skeleton->text.capacity = skeleton->text.count;
    skeleton->text.at = shrink(skeleton->text.at, skeleton->text.count);
    skeleton->numbers.capacity = skeleton->numbers.count;
    skeleton->numbers.at = shrink(skeleton->numbers.at, skeleton->numbers.count * sizeof(double));
}

void json_skeleton_free(struct json_skeleton *skeleton)
{
    free(skeleton->text.at);
    free(skeleton->numbers.at);
    *skeleton = (struct json_skeleton){0};
}

static enum json_fit emit(struct json_scanner *scanner, const char *text, size_t size)
{
    if (scanner->skeleton.text.count + size > JSON_LARGEST_SKELETON)
        return JSON_TOO_LARGE;
    return tld_bytes_append(&scanner->skeleton.text, text, size) ? JSON_FITS : JSON_NO_MEMORY;
}

static enum json_fit append_number(struct json_scanner *scanner, double number)
{
    if (scanner->skeleton.numbers.count >= scanner->most_numbers)
        return JSON_TOO_DENSE;
    return TLD_APPEND(scanner->skeleton.numbers, number) ? JSON_FITS : JSON_NO_MEMORY;
}

static size_t raw_length(const struct json_scanner *scanner)
{
    return scanner->skeleton.numbers.count - scanner->place.raw_index - 1;
}

static enum json_fit add_raw_value(struct json_scanner *scanner, double value, bool with_comma)
{
    if (scanner->place.next != BEFORE_VALUE)
        return JSON_MISFIT;
    if (raw_length(scanner) == JSON_LONGEST_ARRAY)
        return JSON_ARRAY_TOO_LONG;
    scanner->place.next = with_comma ? BEFORE_VALUE : AFTER_VALUE;
    scanner->place.after_comma = with_comma;
    return append_number(scanner, value);
}

enum json_fit json_scan_unknown(struct json_scanner *scanner, bool is_last)
{
    return add_raw_value(scanner, NAN, !is_last);
}

static enum json_fit open_raw(struct json_scanner *scanner)
{
    char index[TLD_NUMBER_SIZE];
    scanner->place.in_raw = true;
    scanner->place.raw_index = scanner->skeleton.numbers.count;
    const char *end = tld_format_number(index, scanner->place.raw_index);
    const enum json_fit fit = append_number(scanner, 0);
    return fit ? fit : emit(scanner, index, (size_t)(end - index));
}

/* What a tool such as jq makes of decimal commas: each time is followed by its own decimals. */
static bool are_parted_times(const double *starts, size_t count)
{
    const double second = 1e6;
    for (size_t i = 0; i < count; i++)
        if (starts[i] < 0 || starts[i] > floor(starts[i]) || (starts[i] < second) != (i % 2 == 1))
            return false;
    return count > 0 && count % 2 == 0;
}

static enum json_fit close_raw(struct json_scanner *scanner)
{
    double *length = &scanner->skeleton.numbers.at[scanner->place.raw_index];
    *length = (double)raw_length(scanner);
    scanner->place.in_raw = false;
    return scanner->place.in_starts && are_parted_times(length + 1, raw_length(scanner))
               ? JSON_COMMAS
               : JSON_FITS;
}

static enum json_fit begin_value(struct json_place *place)
{
    if (place->next != BEFORE_VALUE)
        return JSON_MISFIT;
    place->next = AFTER_VALUE;
    return ++place->members > JSON_MOST_MEMBERS ? JSON_TOO_LARGE : JSON_FITS;
}

static enum json_fit scan_opening(struct json_scanner *scanner, char bracket)
{
    struct json_place *place = &scanner->place;
    const bool is_raw = place->after_raw_key;
    if (place->in_raw || (is_raw && bracket != '['))
        return JSON_MISFIT;
    const enum json_fit fit = begin_value(place);
    if (fit || place->depth == JSON_DEEPEST)
        return fit ? fit : JSON_TOO_DEEP;
    place->depth++;
    place->arrays = place->arrays << 1 | (bracket == '[');
    place->next = bracket == '[' ? BEFORE_VALUE : BEFORE_KEY;
    place->after_raw_key = false;
    return is_raw ? open_raw(scanner) : emit(scanner, &bracket, 1);
}

static enum json_fit scan_closing(struct json_scanner *scanner, char bracket)
{
    struct json_place *place = &scanner->place;
    const bool in_array = place->arrays & 1;
    const bool is_between = place->next == (in_array ? BEFORE_VALUE : BEFORE_KEY);
    if (in_array != (bracket == ']') || !(is_between || place->next == AFTER_VALUE) ||
        (place->after_comma && !scanner->forgiving))
        return JSON_MISFIT;
    place->depth--;
    place->arrays >>= 1;
    place->next = AFTER_VALUE;
    return place->in_raw ? close_raw(scanner) : emit(scanner, &bracket, 1);
}

static enum json_fit scan_comma(struct json_scanner *scanner)
{
    struct json_place *place = &scanner->place;
    if (place->next != AFTER_VALUE)
        return JSON_MISFIT;
    place->next = place->arrays & 1 ? BEFORE_VALUE : BEFORE_KEY;
    return place->in_raw ? JSON_FITS : emit(scanner, ",", 1);
}

static enum json_fit scan_colon(struct json_scanner *scanner)
{
    if (scanner->place.next != BEFORE_COLON)
        return JSON_MISFIT;
    scanner->place.next = BEFORE_VALUE;
    return emit(scanner, ":", 1);
}

static enum json_fit begin_key(struct json_place *place, struct slice key)
{
    if (place->next != BEFORE_KEY)
        return JSON_MISFIT;
    place->next = BEFORE_COLON;
    place->after_raw_key = slice_is(key, "\"raw\"");
    if (memchr(key.at, '#', slice_size(key)))
        place->in_starts = slice_starts(key, "\"Wall clock time (Start)_#");
    return JSON_FITS;
}

/* A key whose quotes and backslashes stand for themselves. */
static enum json_fit scan_unescaped_key(struct json_scanner *scanner, struct slice key)
{
    enum json_fit fit = begin_key(&scanner->place, key);
    for (const char *at = key.at; !fit && at < key.end; at++) {
        if (*at == '\\' || (*at == '"' && at > key.at && at + 1 < key.end))
            fit = emit(scanner, "\\", 1);
        fit = fit ? fit : emit(scanner, at, 1);
    }
    return fit;
}

/* Any value but an object or array. `number` is NaN if it is not one. */
static enum json_fit scan_scalar(struct json_scanner *scanner, struct slice token, double number)
{
    if (scanner->place.in_raw)
        return isnan(number) && !scanner->forgiving ? JSON_MISFIT
                                                    : add_raw_value(scanner, number, false);
    const enum json_fit fit =
        scanner->place.after_raw_key ? JSON_MISFIT : begin_value(&scanner->place);
    return fit ? fit : emit(scanner, token.at, slice_size(token));
}

static bool is_escape(struct slice text)
{
    if (slice_size(text) >= strlen("uFFFF") && *text.at == 'u')
        return isxdigit((unsigned char)text.at[1]) && isxdigit((unsigned char)text.at[2]) &&
               isxdigit((unsigned char)text.at[3]) && isxdigit((unsigned char)text.at[4]);
    return text.at < text.end && strchr("\"\\/bfnrt", *text.at);
}

static enum json_fit scan_string(struct json_scanner *scanner, struct slice *line)
{
    struct slice token = {line->at, line->at + 1};
    for (; token.end < line->end && *token.end != '"'; token.end++)
        if (*token.end == '\\' && !is_escape((struct slice){++token.end, line->end}))
            return JSON_MISFIT;
    if (token.end == line->end)
        return JSON_MISFIT;
    line->at = ++token.end;
    if (scanner->place.next != BEFORE_KEY)
        return scan_scalar(scanner, token, NAN);
    const enum json_fit fit = begin_key(&scanner->place, token);
    return fit ? fit : emit(scanner, token.at, slice_size(token));
}

/* Whether a comma beside a value in a `raw` array may be part of a number. */
static bool has_doubtful_comma(const struct json_scanner *scanner, struct slice token,
                               struct slice rest)
{
    if (slice_size(token) > 1 && *token.at == '0' && is_digit(token.at[1]))
        return scanner->place.after_comma;
    return scanner->as_printed && slice_size(rest) > 1 && *rest.at == ',' && is_digit(rest.at[1]) &&
           !memchr(token.at, '.', slice_size(token));
}

static enum json_fit scan_word(struct json_scanner *scanner, struct slice *line)
{
    struct slice token = {line->at, line->at};
    while (token.end < line->end &&
           (isalnum((unsigned char)*token.end) || strchr("+-.", *token.end)))
        token.end++;
    line->at = token.end;
    if (slice_is(token, "null") || slice_is(token, "true") || slice_is(token, "false"))
        return scan_scalar(scanner, token, NAN);

    char text[2 * TLD_NUMBER_SIZE];
    char *end;
    if (slice_size(token) == 0 || slice_size(token) >= sizeof text)
        return JSON_MISFIT;
    *(char *)mempcpy(text, token.at, slice_size(token)) = '\0';
    const double number = strtod(text, &end);
    if (*end)
        return JSON_MISFIT;
    if (scanner->place.in_raw && has_doubtful_comma(scanner, token, *line))
        return JSON_COMMAS;
    return scan_scalar(scanner, token, number);
}

static enum json_fit scan_token(struct json_scanner *scanner, struct slice *line)
{
    switch (*line->at) {
    case '{':
    case '[':
        return scan_opening(scanner, *line->at++);
    case '}':
    case ']':
        return scan_closing(scanner, *line->at++);
    case ',':
        line->at++;
        return scan_comma(scanner);
    case ':':
        line->at++;
        return scan_colon(scanner);
    case '"':
        return scan_string(scanner, line);
    default:
        return scan_word(scanner, line);
    }
}

/* If `key_end` is not NULL, all before it is one key. */
static enum json_fit scan_tokens(struct json_scanner *scanner, struct slice *line,
                                 const char *key_end)
{
    const struct json_place place = scanner->place;
    const struct json_skeleton before = scanner->skeleton;
    struct slice rest = {key_end ? key_end : line->at, line->end};
    enum json_fit fit =
        key_end ? scan_unescaped_key(scanner, (struct slice){line->at, key_end}) : JSON_FITS;
    while (!fit && rest.at < rest.end) {
        const bool is_comma = *rest.at == ',';
        fit = scan_token(scanner, &rest);
        scanner->place.after_comma = is_comma;
        if (!fit && scanner->place.depth == 0)
            line->end = rest.end = rest.at;
        rest = slice_trim(rest);
    }
    if (!fit && scanner->place.next == BEFORE_COLON)
        fit = JSON_MISFIT;
    if (fit) {
        scanner->place = place;
        scanner->skeleton.text.count = before.text.count;
        scanner->skeleton.numbers.count = before.numbers.count;
    }
    return fit;
}

/* Such as 12,5 or 1,234 on a line of its own, where every writer puts just one value. */
static bool is_doubtful_value(struct slice line)
{
    struct numeral numeral;
    line.end -= slice_ends(line, ",");
    return memchr(line.at, ',', slice_size(line)) && read_numeral(line, &numeral);
}

enum json_fit json_scan_line(struct json_scanner *scanner, struct slice *line)
{
    double value;
    if (scanner->place.in_raw && read_printed_value(*line, &value))
        return add_raw_value(scanner, value, line->end[-1] == ',');
    if (scanner->place.in_raw && is_doubtful_value(*line))
        return JSON_COMMAS;

    /* Arm NN prints a key to a line, and a layer's or a kernel's name can hold anything. */
    const bool is_key_line =
        slice_size(*line) > strlen("\": {") && *line->at == '"' && slice_ends(*line, "\": {");
    const char *key_end = is_key_line ? line->end - strlen(": {") : NULL;
    const bool is_literal = scanner->as_printed && memchr(line->at, '\\', slice_size(*line));
    const enum json_fit fit = scan_tokens(scanner, line, is_literal ? key_end : NULL);
    return fit == JSON_MISFIT && key_end ? scan_tokens(scanner, line, key_end) : fit;
}
