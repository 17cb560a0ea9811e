/* Gives layers the operators and shapes that `record --inject` puts in a stream as labels. */
#include <stdlib.h>

#include "graph/graph.h"
#include "profile/store.h"

static const char **field_of(tld_layer_details *details, tld_word key)
{
    switch (key) {
    case TLD_WORD_OPERATOR:
        return &details->op_type;
    case TLD_WORD_INPUT_SHAPE:
        return &details->input_shape;
    case TLD_WORD_WEIGHTS_SHAPE:
        return &details->weights_shape;
    case TLD_WORD_OUTPUT_SHAPE:
        return &details->output_shape;
    case TLD_WORD_DATA_LAYOUT:
        return &details->data_layout;
    default:
        return &details->data_type;
    }
}

/* As with a name, the first of a repeated attribute counts. */
static void gather(const tld_graph *graph, const tld_map *layer_by_guid, tld_layer_details *all)
{
    for (size_t i = 0; i < graph->attributes.count; i++) {
        const tld_attribute *attribute = &graph->attributes.at[i];
        const tld_id layer = tld_map_get(layer_by_guid, attribute->entity) - 1;
        const char *text = tld_graph_text(graph, attribute->value);
        if (layer == TLD_NONE || !text || !*text)
            continue;
        const char **field = field_of(&all[layer], attribute->key);
        *field = *field ? *field : text;
        all[layer].size = sizeof all[layer];
    }
}

tld_status tld_describe_layers(tld_profile *profile, const tld_graph *graph,
                               const tld_map *layer_by_guid)
{
    if (graph->attributes.count == 0)
        return TLD_OK;
    tld_layer_details *all = calloc(profile->layers.count + 1, sizeof *all);
    if (!all)
        return TLD_E_MEMORY;
    gather(graph, layer_by_guid, all);
    tld_status status = TLD_OK;
    for (tld_id id = 0; status == TLD_OK && id < profile->layers.count; id++)
        if (all[id].size)
            status = tld_profile_describe_layer(profile, id, &all[id]);
    free(all);
    return status;
}
