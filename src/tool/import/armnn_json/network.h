/* Puts one network's measurements from Arm NN's JSON into a profile. */
#ifndef TLD_IMPORT_ARMNN_JSON_NETWORK_H
#define TLD_IMPORT_ARMNN_JSON_NETWORK_H

#include <json.h>
#include <tldecode/profile.h>

struct json_network {
    json_object *inferences; /* the inference_measurements event */
    uint64_t load_time;
    uint64_t optimize_time;
    json_object *loading; /* this and the next are the events of those two times, or NULL */
    json_object *optimizing;
    json_object *graph; /* its details, or NULL */
};

/* Error: TLD_E_MEMORY. */
tld_status json_add_network(tld_profile *profile, const struct json_network *network);

/* A hash of its workloads and first inference, which a later, longer document of it shares. */
uint64_t json_network_identity(json_object *inferences, uint64_t seed);

#endif
