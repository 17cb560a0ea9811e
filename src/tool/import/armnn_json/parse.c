#include "import/armnn_json/parse.h"

#include <json_visit.h>
#include <math.h>
#include <string.h>

#include "import/units.h"

/* Lets a measurement find its values. */
/* NOLINTBEGIN(readability-non-const-parameter): json-c sets the signature */
static int attach_values(json_object *value, int flags, json_object *parent, const char *key,
                         size_t *index, void *user)
/* NOLINTEND(readability-non-const-parameter) */
{
    (void)flags;
    (void)index;
    const struct json_skeleton *skeleton = user;
    if (!key || strcmp(key, "raw") != 0 || !json_object_is_type(value, json_type_int))
        return JSON_C_VISIT_RETURN_CONTINUE;
    const uint64_t at = (uint64_t)json_object_get_int64(value);
    if (at < skeleton->numbers.count && skeleton->numbers.at[at] >= 0 &&
        skeleton->numbers.at[at] < (double)(skeleton->numbers.count - at))
        json_object_set_userdata(parent, &skeleton->numbers.at[at], NULL);
    return JSON_C_VISIT_RETURN_CONTINUE;
}

json_object *json_parse_skeleton(struct json_skeleton *skeleton, const char **cause)
{
    struct json_tokener *tokener = json_tokener_new_ex(JSON_DEEPEST + 1);
    *cause = "out of memory";
    if (!tokener)
        return NULL;
    json_object *root =
        json_tokener_parse_ex(tokener, (const char *)skeleton->text.at, (int)skeleton->text.count);
    if (root)
        (void)json_c_visit(root, 0, attach_values, skeleton);
    else
        *cause = json_tokener_error_desc(json_tokener_get_error(tokener));
    json_tokener_free(tokener);
    return root;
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

bool json_has_member(json_object *object, bool (*is_wanted)(const char *key))
{
    struct json_member member;
    for (json_members(&member, object); json_next_member(&member);)
        if (is_wanted(member.key))
            return true;
    return false;
}

size_t json_label_length(const char *key)
{
    const char *mark = strrchr(key, '#');
    return mark && mark > key && mark[-1] == '_' ? (size_t)(mark - 1 - key) : strlen(key);
}

unsigned long json_label_id(const char *key)
{
    /* A locale can part its thousands. */
    unsigned long id = 0;
    for (const char *at = key + json_label_length(key); *at; at++)
        if (is_digit(*at))
            id = id * 10 + (unsigned long)(*at - '0');
    return id;
}

bool json_is_labelled(const char *key, const char *label)
{
    return json_label_length(key) == strlen(label) && strncmp(key, label, strlen(label)) == 0;
}

struct values values_of(json_object *measurement)
{
    const double *length = json_object_get_userdata(measurement);
    json_object *unit = json_object_object_get(measurement, "unit");
    const char *name =
        json_object_is_type(unit, json_type_string) ? json_object_get_string(unit) : "us";
    const uint64_t nanoseconds = nanoseconds_in(slice_of(name));
    return (struct values){length ? length + 1 : NULL, length ? (size_t)*length : 0,
                           nanoseconds ? (double)nanoseconds : NAN};
}

uint64_t time_at(struct values values, size_t index)
{
    const double time = index < values.count ? values.raw[index] * values.nanoseconds : NAN;
    return time >= 0 && time < LONGEST_TIME ? (uint64_t)llround(time) : NO_TIME;
}
