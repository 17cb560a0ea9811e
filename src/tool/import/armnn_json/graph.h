/* The network's details: the `Graph` array, which describes the tensors of some workloads. */
#ifndef TLD_IMPORT_ARMNN_JSON_GRAPH_H
#define TLD_IMPORT_ARMNN_JSON_GRAPH_H

#include <json.h>
#include <tldecode/profile.h>

#include "base/map.h"
#include "import/armnn_json/workloads.h"

struct json_graph {
    json_object *entries;
    tld_map by_guid; /* the index plus one, or TLD_NONE if entries that differ share the GUID */
};

/* `entries` may be anything, or NULL. json_free_graph() is due in any case. Error: TLD_E_MEMORY. */
tld_status json_open_graph(struct json_graph *graph, json_object *entries);
void json_free_graph(struct json_graph *graph);

/* Gives a layer what its event and the graph say of its workload. Error: TLD_E_MEMORY. */
tld_status json_describe_layer(const struct json_graph *graph, const struct workload *workload,
                               tld_profile *profile, tld_id layer);

/* For a profile without times: a layer for each entry. Error: TLD_E_MEMORY. */
tld_status json_add_untimed_layers(const struct json_graph *graph, tld_profile *profile,
                                   tld_id network);

/* The GUID of the first workload, by which one process's networks differ; or TLD_NO_GUID. */
tld_guid json_first_guid(json_object *entries);

#endif
