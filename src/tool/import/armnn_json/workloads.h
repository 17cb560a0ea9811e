/* Lists the workloads among the events of a network's inferences. */
#ifndef TLD_IMPORT_ARMNN_JSON_WORKLOADS_H
#define TLD_IMPORT_ARMNN_JSON_WORKLOADS_H

#include <tldecode/status.h>

#include "base/array.h"
#include "import/armnn_json/names.h"
#include "import/armnn_json/parse.h"

struct workload {
    const char *key;
    struct json_name name;
    json_object *event;
    json_object *later; /* the event that holds its runs after the first, or NULL for none */
    struct values room; /* the times of the event that it is in */
    unsigned long id;
    size_t place; /* in the file */
};

/* Starts as all zero. */
struct workloads {
    TLD_ARRAY(struct workload) list;   /* in the order of execution */
    TLD_ARRAY(struct workload) others; /* the events that stand among them, which have no `name` */
    tld_arena names;
};

/* Error: TLD_E_MEMORY. */
tld_status json_find_workloads(struct workloads *workloads, json_object *inferences);
void json_free_workloads(struct workloads *workloads);

#endif
