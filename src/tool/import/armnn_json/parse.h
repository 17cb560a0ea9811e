/* One document of Arm NN's JSON through json-c, and the walking of its objects. */
#ifndef TLD_IMPORT_ARMNN_JSON_PARSE_H
#define TLD_IMPORT_ARMNN_JSON_PARSE_H

#include <json.h>
#include <stdbool.h>
#include <stdint.h>

#include "import/armnn_json/skeleton.h"

/* The caller puts the result, and keeps the skeleton until then. NULL fails, with a `cause`. */
json_object *json_parse_skeleton(struct json_skeleton *skeleton, const char **cause);

/* Steps through the members of an object that are objects themselves, in the file's order. */
struct json_member {
    const char *key;
    json_object *value;
    struct lh_entry *next;
};

/* Anything but an object has none. */
void json_members(struct json_member *member, json_object *object);
bool json_next_member(struct json_member *member);
bool json_has_member(json_object *object, bool (*is_wanted)(const char *key));

/* A key is "LABEL_#ID". */
size_t json_label_length(const char *key);
unsigned long json_label_id(const char *key); /* 0 if it has none */
bool json_is_labelled(const char *key, const char *label);

#define NO_TIME UINT64_MAX

/* Three years: with this bound no sum of a start and a duration wraps. */
#define LONGEST_TIME 1e17

struct values {
    const double *raw;
    size_t count;
    double nanoseconds; /* in its unit; NaN if that is no time */
};

/* A measurement's `raw` array: a value for each inference. */
struct values values_of(json_object *measurement);

/* In nanoseconds; NO_TIME past the end, and for a value that is no time. */
uint64_t time_at(struct values values, size_t index);

#endif
