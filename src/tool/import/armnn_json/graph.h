/* The network's details: the `Graph` array, which describes the tensors of some workloads. */
#ifndef TLD_IMPORT_ARMNN_JSON_GRAPH_H
#define TLD_IMPORT_ARMNN_JSON_GRAPH_H

#include <json.h>
#include <tldecode/profile.h>

#include "base/map.h"

struct json_graph {
    json_object *entries;
    tld_map by_guid; /* the index plus one, or TLD_NONE if entries that differ share the GUID */
};

/* `entries` may be anything, or NULL. json_free_graph() is due in any case. Error: TLD_E_MEMORY. */
tld_status json_open_graph(struct json_graph *graph, json_object *entries);
void json_free_graph(struct json_graph *graph);

/* Gives a layer what the graph says of the workload that `event` timed. Error: TLD_E_MEMORY. */
tld_status json_describe_layer(const struct json_graph *graph, json_object *event,
                               tld_profile *profile, tld_id layer);

#endif
