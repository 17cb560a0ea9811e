#include "import/armnn_json/graph.h"

#include <string.h>

#include "base/number.h"
#include "profile/macs.h"
#include "profile/store.h"

enum {
    LONGEST_WORD = 64 /* of a data type or a method; each layer keeps a copy */
};

/* A member's text, or NULL if it is anything else. */
static const char *text_in(json_object *object, const char *key)
{
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static const char *word_in(json_object *object, const char *key)
{
    const char *text = text_in(object, key);
    return text && *text && strnlen(text, LONGEST_WORD) < LONGEST_WORD ? text : NULL;
}

/* Arm NN quotes its numbers, and other tools may not. */
static uint64_t number_in(json_object *object, const char *key, uint64_t otherwise)
{
    json_object *value = json_object_object_get(object, key);
    if (json_object_is_type(value, json_type_int))
        return json_object_get_uint64(value);
    const char *text = word_in(object, key);
    uint64_t number;
    return text && tld_parse_number(text, &number) ? number : otherwise;
}

static tld_guid guid_of(json_object *object)
{
    return number_in(object, "GUID", TLD_NO_GUID);
}

static size_t count_entries(json_object *entries)
{
    return json_object_is_type(entries, json_type_array) ? json_object_array_length(entries) : 0;
}

static json_object *find_entry(const struct json_graph *graph, tld_guid guid)
{
    const uint32_t place = tld_map_get(&graph->by_guid, guid);
    return place && place != TLD_NONE ? json_object_array_get_idx(graph->entries, place - 1) : NULL;
}

tld_status json_open_graph(struct json_graph *graph, json_object *entries)
{
    *graph = (struct json_graph){entries};
    for (uint32_t i = 0; i < count_entries(entries); i++) {
        json_object *entry = json_object_array_get_idx(entries, i);
        const tld_guid guid = guid_of(entry);
        const bool clashes = tld_map_get(&graph->by_guid, guid) &&
                             !json_object_equal(entry, find_entry(graph, guid));
        if (guid != TLD_NO_GUID && !tld_map_put(&graph->by_guid, guid, clashes ? TLD_NONE : i + 1))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

void json_free_graph(struct json_graph *graph)
{
    tld_map_free(&graph->by_guid);
}

struct shape_text {
    char text[TLD_HIGHEST_RANK * TLD_MOST_DIGITS];
};

/* Turns a tensor's "[1,32,32,3]" into "1x32x32x3". NULL if it has no such shape. */
static const char *read_shape(json_object *tensor, struct shape_text *shape)
{
    const char *text = text_in(tensor, "Shape");
    if (!text || *text++ != '[')
        return NULL;
    char *out = shape->text;
    for (; *text && *text != ']' && out < shape->text + sizeof shape->text - 1; text++)
        if (*text != ' ')
            *out++ = (char)(*text == ',' ? 'x' : *text);
    *out = '\0';
    /* A locale that parts thousands with commas makes two sizes of one. */
    const size_t rank = tld_parse_shape(shape->text).rank;
    return *text == ']' && rank > 0 && number_in(tensor, "Num Dims", rank) == rank ? shape->text
                                                                                   : NULL;
}

static tld_status describe(json_object *entry, tld_profile *profile, tld_id layer)
{
    json_object *output = json_object_object_get(entry, "Output 0");
    json_object *weights = json_object_object_get(entry, "Weights 0");
    const char *layout = word_in(entry, "DataLayout");
    struct shape_text shapes[3];
    const tld_layer_details details = {
        .size = sizeof details,
        .input_shape = read_shape(json_object_object_get(entry, "Input 0"), &shapes[0]),
        .weights_shape =
            read_shape(weights ? weights : json_object_object_get(entry, "Input 1"), &shapes[1]),
        .output_shape = read_shape(output, &shapes[2]),
        .data_layout = layout ? layout : word_in(entry, "DataLayoutX"),
        .data_type = word_in(output, "DataType"),
        .method = word_in(entry, "Convolution Method"),
    };
    return tld_profile_describe_layer(profile, layer, &details);
}

tld_status json_describe_layer(const struct json_graph *graph, json_object *event,
                               tld_profile *profile, tld_id layer)
{
    json_object *entry = find_entry(graph, guid_of(event));
    return entry ? describe(entry, profile, layer) : TLD_OK;
}
