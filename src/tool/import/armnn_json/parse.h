/* One document of Arm NN's JSON through json-c, and the walking of its objects. */
#ifndef TLD_IMPORT_ARMNN_JSON_PARSE_H
#define TLD_IMPORT_ARMNN_JSON_PARSE_H

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

struct json_failure {
    size_t lines; /* after the document's first */
    char cause[160];
};

/*
 * Parses the document at `start`; other text may follow it. The caller puts the result. NULL fails.
 */
json_object *json_parse_document(const char *start, const char *end, struct json_failure *failure);

size_t json_count_lines(const char *start, const char *end);

/* Steps through the members of an object that are objects themselves, in the file's order. */
struct json_member {
    const char *key;
    json_object *value;
    struct lh_entry *next;
};

/* Anything but an object has none. */
void json_members(struct json_member *member, json_object *object);
bool json_next_member(struct json_member *member);

/* A key is "LABEL_#ID". */
size_t json_label_length(const char *key);
unsigned long json_label_id(const char *key); /* 0 if it has none */
bool json_is_labelled(const char *key, const char *label);

#define NO_TIME UINT64_MAX

/* Three years: with this bound no sum of a start and a duration wraps. */
#define LONGEST_TIME 1e17

struct values {
    json_object *raw;
    size_t count;
    double nanoseconds; /* in its unit; NaN if that is no time */
};

/* A measurement's `raw` array: a value for each inference. */
struct values values_of(json_object *measurement);

/* In nanoseconds; NO_TIME past the end, and for a value that is no time. */
uint64_t time_at(struct values values, size_t index);

#endif
