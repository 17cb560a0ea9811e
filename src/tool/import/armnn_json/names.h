/*
 * What the keys in Arm NN's JSON say. A workload's is
 * "[LAYER_]BackendOperatorWorkload_Execute_#ID", with the layer's name from 23.08. That name can be
 * any text, so a key is read from its end.
 *
 * Text that these functions return is static or in `arena`, which the caller checks for failure.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_NAMES_H
#define TLD_IMPORT_ARMNN_JSON_NAMES_H

#include <stdbool.h>

#include "base/arena.h"

struct json_name {
    const char *layer;
    const char *backend; /* NULL if the key names none */
    const char *op_type;
    const char *given; /* the layer's own name, which can be empty; NULL if the key has none */
};

/* The prefixes of vendors' backends that a network's keys have shown. All zero is none. */
struct json_vendors {
    const char *prefixes[16];
    size_t count;
};

bool json_is_workload(const char *key);

/* Notes the prefix of a workload whose operator is known, to part those whose operator is not. */
void json_learn_vendor(struct json_vendors *vendors, const char *key, tld_arena *arena);

struct json_name json_workload_name(const char *key, const struct json_vendors *vendors,
                                    tld_arena *arena);

/* A workload as the first release read it, with no operator. `layer` is NULL if it lost the layer.
 */
struct json_name json_former_name(const char *key, tld_arena *arena);

struct json_kernel_name {
    const char *name;
    unsigned long number; /* its place among those of its workload */
    bool on_cpu;
};

/* For "OpenClKernelTimer/3: im2col GWS[2,4,1]_#7": "im2col" and 3. `name` is NULL for no kernel. */
struct json_kernel_name json_kernel_name(const char *key, tld_arena *arena);

bool json_is_kernel(const char *key);

/* Whether a kernel is one of those that rearrange weights, which is done once. */
bool json_prepares_weights(const char *kernel);

#endif
