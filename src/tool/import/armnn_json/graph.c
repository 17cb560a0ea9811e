#include "import/armnn_json/graph.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "profile/macs.h"
#include "profile/store.h"

enum {
    LONGEST_WORD = 64,  /* of a data type or a method; each layer keeps a copy */
    MOST_MEMBERS = 1024 /* of an entry whose inputs are counted, for each event with its GUID */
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

/* 0 if it is unknown. */
static uint32_t count_inputs(json_object *entry)
{
    if (!entry || json_object_object_length(entry) > MOST_MEMBERS)
        return 0;
    uint32_t count = 0;
    struct json_member member;
    for (json_members(&member, entry); json_next_member(&member);)
        count += tld_starts_with(member.key, "Input ");
    return count;
}

tld_status json_describe_layer(const struct json_graph *graph, const struct workload *workload,
                               tld_profile *profile, tld_id layer)
{
    const char *name = workload->name.given;
    const tld_guid guid = guid_of(workload->event);
    json_object *entry = find_entry(graph, guid);
    tld_workload identity = {guid, count_inputs(entry), TLD_NAME_WITHHELD};
    if (name)
        identity.naming = *name ? TLD_NAME_RECORDED : TLD_NAME_EMPTY;
    TLD_TRY(tld_set_workload(profile, layer, identity));
    return entry ? describe(entry, profile, layer) : TLD_OK;
}

/* An entry is called as its event would be without a layer's name, but for the ending. */
static struct json_name name_entry(json_object *entry, tld_arena *arena)
{
    const char *name = word_in(entry, "Name");
    const char *ending = name ? strstr(name, "_Construct") : NULL;
    char key[2 * LONGEST_WORD];
    if (!ending || ending == name)
        return (struct json_name){0};
    (void)snprintf(key, sizeof key, "%.*s_Execute", (int)(ending - name), name);
    return json_workload_name(key, &(struct json_vendors){0}, arena);
}

static tld_status add_untimed_layer(const struct json_graph *graph, struct workload workload,
                                    tld_profile *profile, tld_id network)
{
    tld_id layer;
    TLD_TRY(tld_profile_add_layer(profile, network, workload.name.layer, workload.name.backend,
                                  &layer));
    TLD_TRY(tld_set_operator(profile, layer, workload.name.op_type));
    return json_describe_layer(graph, &workload, profile, layer);
}

tld_status json_add_untimed_layers(const struct json_graph *graph, tld_profile *profile,
                                   tld_id network)
{
    tld_arena names = {0};
    tld_status status = TLD_OK;
    for (size_t i = 0; i < count_entries(graph->entries) && status == TLD_OK; i++) {
        json_object *entry = json_object_array_get_idx(graph->entries, i);
        const struct workload workload = {.name = name_entry(entry, &names), .event = entry};
        if (names.failed)
            status = TLD_E_MEMORY;
        else if (workload.name.layer && find_entry(graph, guid_of(entry)) == entry)
            status = add_untimed_layer(graph, workload, profile, network);
    }
    tld_arena_free(&names);
    return status;
}

tld_guid json_first_guid(json_object *entries)
{
    return count_entries(entries) ? guid_of(json_object_array_get_idx(entries, 0)) : TLD_NO_GUID;
}
