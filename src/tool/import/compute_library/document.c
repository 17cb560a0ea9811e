#include "import/compute_library/document.h"

#include <json.h>

#include "import/compute_library/samples.h"
#include "import/units.h"

/* json-c spends about 100 bytes on a number and 1000 on an object, so one test has limits. */
enum {
    LONGEST_TEST = 16 << 20,
    MOST_OBJECTS = 200000,
    PIECE = 256
};

struct document {
    struct acl_reader *reader;
    json_tokener *tokener;
    const char *first; /* of the whole text */
    struct slice rest;
};

/* Takes the next character but for spaces, if it is `wanted`. */
static bool take(struct slice *text, char wanted)
{
    skip_space(text);
    const bool has_it = text->at < text->end && *text->at == wanted;
    text->at += has_it;
    return has_it;
}

/* Moves past the next `"KEY" : OPENING`. */
static bool find_member(struct slice *text, const char *key, char opening)
{
    for (const char *found; (found = slice_find(*text, key));) {
        text->at = found + strlen(key);
        if (take(text, ':') && take(text, opening))
            return true;
    }
    return false;
}

/* On standard output, what a test itself prints lands at the start of its list of errors. */
static void blank_stray_output(struct slice text)
{
    while (find_member(&text, "\"errors\"", '[')) {
        char *stray = (char *)text.at;
        if (take(&text, ']') || take(&text, '"'))
            continue;
        const char *end = slice_find(text, "], \"expected_errors\"");
        if (!end)
            return;
        const char *error = slice_find((struct slice){stray, end}, "\n\"");
        memset(stray, ' ', (size_t)((error ? error : end) - stray));
        text.at = end;
    }
}

static tld_status report_damage(const struct document *document, const char *cause)
{
    return tld_report(document->reader->problems, TLD_RULE_BAD_JSON,
                      (uint64_t)(document->rest.at - document->first),
                      "%s, so the tests from here on are left out", cause);
}

/* Takes one string or object off the text. Damage is reported, and leaves `*value` NULL. */
static tld_status take_value(struct document *document, json_type type, json_object **value)
{
    struct slice *rest = &document->rest;
    enum json_tokener_error error = json_tokener_continue;
    size_t objects = 0;
    *value = NULL;
    json_tokener_reset(document->tokener);
    for (const char *start = rest->at; error == json_tokener_continue && rest->at < rest->end;) {
        const size_t size = TLD_MIN(slice_size(*rest), PIECE);
        for (size_t i = 0; i < size; i++)
            objects += rest->at[i] == '{' || rest->at[i] == '[';
        if (rest->at - start > LONGEST_TEST || objects > MOST_OBJECTS)
            return refuse_input(document->reader->problems, TLD_RULE_LIMIT,
                                "has a test past the limit of %d MiB, or of %d objects and "
                                "arrays; run fewer iterations",
                                LONGEST_TEST >> 20, MOST_OBJECTS);
        *value = json_tokener_parse_ex(document->tokener, rest->at, (int)size);
        error = json_tokener_get_error(document->tokener);
        rest->at += json_tokener_get_parse_end(document->tokener);
    }
    if (json_object_is_type(*value, type))
        return TLD_OK;
    json_object_put(*value);
    *value = NULL;
    return report_damage(document, error == json_tokener_continue ? "the JSON is cut short"
                                   : error == json_tokener_success
                                       ? "this is no test"
                                       : json_tokener_error_desc(error));
}

/* Returns NULL unless `object` has such a member. */
static json_object *member_of(json_object *object, const char *key, json_type type)
{
    json_object *member = json_object_object_get(object, key);
    return json_object_is_type(member, type) ? member : NULL;
}

static double number_at(json_object *array, size_t index)
{
    json_object *item = json_object_array_get_idx(array, index);
    const bool is_number =
        json_object_is_type(item, json_type_int) || json_object_is_type(item, json_type_double);
    return is_number ? json_object_get_double(item) : NAN;
}

static bool read_values(struct acl_measurement *measurement, json_object *raw)
{
    const bool is_counter = measurement->key.subject == ACL_COUNTER;
    measurement->scale = is_counter ? 1 : nanoseconds_in(slice_of(measurement->unit));
    for (size_t i = 0; is_counter && i < measurement->count; i++)
        if (number_at(raw, i) != floor(number_at(raw, i)))
            measurement->scale = ACL_COUNTER_PARTS;
    for (size_t i = 0; i < measurement->count; i++)
        if (!acl_scale(number_at(raw, i), measurement->scale, &measurement->values[i]))
            return false;
    return true;
}

static tld_status read_measurement(struct acl_reader *reader, const char *name, json_object *object)
{
    json_object *raw = member_of(object, "raw", json_type_array);
    json_object *unit = member_of(object, "unit", json_type_string);
    struct acl_measurement measurement = {name, unit ? json_object_get_string(unit) : "",
                                          acl_parse_key(slice_of(name)),
                                          .count = raw ? json_object_array_length(raw) : 0};
    if (measurement.key.subject == ACL_NOTHING)
        return TLD_OK;
    measurement.values =
        tld_arena_alloc(&reader->storage, measurement.count + 1, sizeof *measurement.values);
    if (!measurement.values)
        return TLD_E_MEMORY;
    if (!raw || !read_values(&measurement, raw))
        return acl_leave_out(reader, TLD_RULE_BAD_JSON, name,
                             "it needs a known \"unit\", and \"raw\" numbers that can be right");
    return acl_keep(reader, &measurement);
}

static tld_status add_test(struct acl_reader *reader, const char *name, json_object *test)
{
    json_object *errors = member_of(test, "errors", json_type_array);
    json_object *measurements = member_of(test, "measurements", json_type_object);
    reader->name = name;
    reader->error = errors ? json_object_get_string(json_object_array_get_idx(errors, 0)) : NULL;
    const struct lh_entry *entry = measurements ? json_object_get_object(measurements)->head : NULL;
    for (; entry; entry = entry->next)
        TLD_TRY(read_measurement(reader, lh_entry_k(entry), lh_entry_v(entry)));
    TLD_TRY(acl_add_samples(reader));
    return acl_end_test(reader);
}

static tld_status read_test(struct document *document, bool *is_sound)
{
    json_object *name;
    json_object *test = NULL;
    tld_status status = take_value(document, json_type_string, &name);
    if (name)
        status = take(&document->rest, ':') ? take_value(document, json_type_object, &test)
                                            : report_damage(document, "a colon is missing");
    if (test)
        status = add_test(document->reader, json_object_get_string(name), test);
    *is_sound = test != NULL;
    json_object_put(name);
    json_object_put(test);
    return status;
}

/* It stops at their closing brace. The benchmark's last line comes between that and the next. */
static tld_status read_tests(struct document *document)
{
    bool is_sound;
    if (take(&document->rest, '}'))
        return TLD_OK;
    do
        TLD_TRY(read_test(document, &is_sound));
    while (is_sound && take(&document->rest, ','));
    if (!is_sound || take(&document->rest, '}'))
        return TLD_OK;
    return report_damage(document, "the list of tests is cut short");
}

tld_status acl_read_json(struct acl_reader *reader, struct slice text)
{
    struct document document = {reader, json_tokener_new(), text.at, text};
    if (!document.tokener)
        return TLD_E_MEMORY;
    blank_stray_output(text);
    tld_status status = TLD_OK;
    while (status == TLD_OK && find_member(&document.rest, "\"tests\"", '{')) {
        reader->iterations = 0;
        acl_read_iterations(reader, (struct slice){text.at, document.rest.at});
        status = read_tests(&document);
        text = document.rest;
    }
    json_tokener_free(document.tokener);
    return status;
}
