/* What the labels in Arm NN's JSON say. Names are cut to fit JSON_NAME_SIZE. */
#ifndef TLD_IMPORT_ARMNN_JSON_NAMES_H
#define TLD_IMPORT_ARMNN_JSON_NAMES_H

#include <stdbool.h>

enum {
    JSON_NAME_SIZE = 1024
};

/*
 * For "RefConvolution2dWorkload_Execute_#7": "Convolution2d" and "CpuRef". False for no workload.
 */
bool json_workload_name(const char *key, char name[JSON_NAME_SIZE], const char **backend);

/* For "OpenClKernelTimer/0: im2col GWS[2,4,1]_#7": "im2col". False for no kernel. */
bool json_kernel_name(const char *key, char name[JSON_NAME_SIZE]);

#endif
