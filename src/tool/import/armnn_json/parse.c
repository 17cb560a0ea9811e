#include "import/armnn_json/parse.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/compiler.h"

enum {
    JSON_LONGEST_DOCUMENT = 64 << 20,
    JSON_DEEPEST = 64
};

size_t json_count_lines(const char *start, const char *end)
{
    size_t lines = 0;
    for (const char *at = start; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        lines++;
    return lines;
}

static void explain(struct json_failure *failure, enum json_tokener_error error, bool too_long)
{
    const size_t size = sizeof failure->cause;
    if (error == json_tokener_continue && too_long)
        (void)snprintf(failure->cause, size,
                       "the JSON document passes the limit of %d MiB; profile fewer inferences",
                       JSON_LONGEST_DOCUMENT >> 20);
    else if (error == json_tokener_continue)
        (void)snprintf(failure->cause, size,
                       "the JSON is cut short: the document ends before it is closed");
    else if (error == json_tokener_error_depth)
        (void)snprintf(failure->cause, size, "the JSON is nested deeper than the limit of %d",
                       JSON_DEEPEST);
    else
        (void)snprintf(failure->cause, size, "broken JSON: %s", json_tokener_error_desc(error));
}

static json_object *parse(const char *text, size_t size, struct json_failure *failure)
{
    struct json_tokener *tokener = json_tokener_new_ex(JSON_DEEPEST);
    *failure = (struct json_failure){0, "out of memory"};
    if (!tokener)
        return NULL;
    json_object *document =
        json_tokener_parse_ex(tokener, text, (int)TLD_MIN(size, JSON_LONGEST_DOCUMENT));
    if (!document) {
        failure->lines =
            json_count_lines(text, text + TLD_MIN(json_tokener_get_parse_end(tokener), size - 1));
        explain(failure, json_tokener_get_error(tokener), size > JSON_LONGEST_DOCUMENT);
    }
    json_tokener_free(tokener);
    return document;
}

/* If the line opens an object under a key, finds the text between the key's outermost quotes. */
static bool find_key(const char *line, const char *end, const char **first, const char **last)
{
    static const char opening[] = "\": {";
    while (line < end && isspace((unsigned char)*line))
        line++;
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    if (end - line <= (ptrdiff_t)strlen(opening) || *line != '"')
        return false;
    *first = line + 1;
    *last = end - strlen(opening);
    return memcmp(*last, opening, strlen(opening)) == 0;
}

/* Arm NN prints a key to a line and escapes nothing, and a kernel's name can be stray memory. */
static bool escape_keys(tld_bytes *out, const char *text, const char *end)
{
    bool fits = true;
    for (const char *line = text, *next; fits && line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        const char *first = line;
        const char *last = line;
        next = newline ? newline + 1 : end;
        if (!find_key(line, next, &first, &last))
            first = last = line;
        fits = tld_bytes_append(out, line, (size_t)(first - line));
        for (; fits && first < last; first++)
            fits = (!(*first == '"' || *first == '\\') || TLD_APPEND(*out, '\\')) &&
                   TLD_APPEND(*out, (uint8_t)(*first ? *first : '?'));
        fits = fits && tld_bytes_append(out, last, (size_t)(next - last));
    }
    return fits;
}

json_object *json_parse_document(const char *start, const char *end, struct json_failure *failure)
{
    const size_t size = (size_t)(end - start);
    json_object *document = parse(start, size, failure);
    tld_bytes escaped = {0};
    if (!document && size <= JSON_LONGEST_DOCUMENT && escape_keys(&escaped, start, end) &&
        escaped.at)
        document = parse((const char *)escaped.at, escaped.count, failure);
    free(escaped.at);
    return document;
}

void json_members(struct json_member *member, json_object *object)
{
    const bool has_members = json_object_is_type(object, json_type_object);
    *member =
        (struct json_member){.next = has_members ? json_object_get_object(object)->head : NULL};
}

bool json_next_member(struct json_member *member)
{
    while (member->next) {
        member->key = lh_entry_k(member->next);
        member->value = lh_entry_v(member->next);
        member->next = member->next->next;
        if (json_object_is_type(member->value, json_type_object))
            return true;
    }
    return false;
}

size_t json_label_length(const char *key)
{
    const char *mark = strrchr(key, '#');
    return mark && mark > key && mark[-1] == '_' ? (size_t)(mark - 1 - key) : strlen(key);
}

unsigned long json_label_id(const char *key)
{
    const char *suffix = key + json_label_length(key);
    return *suffix ? strtoul(suffix + strlen("_#"), NULL, 10) : 0;
}

bool json_is_labelled(const char *key, const char *label)
{
    return json_label_length(key) == strlen(label) && strncmp(key, label, strlen(label)) == 0;
}

struct values values_of(json_object *measurement)
{
    json_object *raw = json_object_object_get(measurement, "raw");
    json_object *unit = json_object_object_get(measurement, "unit");
    const char *name =
        json_object_is_type(unit, json_type_string) ? json_object_get_string(unit) : "us";
    struct values values = {
        raw, json_object_is_type(raw, json_type_array) ? json_object_array_length(raw) : 0, NAN};
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; i < TLD_COUNT(units); i++)
        if (strcmp(name, units[i]) == 0)
            values.nanoseconds = pow(1000, (double)i);
    return values;
}

uint64_t time_at(struct values values, size_t index)
{
    json_object *value = index < values.count ? json_object_array_get_idx(values.raw, index) : NULL;
    const bool is_number =
        json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    const double time = is_number ? json_object_get_double(value) * values.nanoseconds : NAN;
    return time >= 0 && time < LONGEST_TIME ? (uint64_t)llround(time) : NO_TIME;
}
