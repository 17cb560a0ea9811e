/* Puts the events that are no workload into a profile, as stages. */
#ifndef TLD_IMPORT_ARMNN_JSON_STAGES_H
#define TLD_IMPORT_ARMNN_JSON_STAGES_H

#include "import/armnn_json/network.h"
#include "import/armnn_json/workloads.h"

/* For the network that was added last, once it has its inferences. Error: TLD_E_MEMORY. */
tld_status json_add_stages(tld_profile *profile, const struct json_network *network,
                           const struct workloads *workloads);

#endif
