/*
 * All that needs Arm NN's types. It is a library of its own, loaded once the right Arm NN has been
 * found in the process, so that no other process gets Arm NN or a C++ runtime from us.
 */
#ifndef TLD_PRELOAD_ADAPTER_H
#define TLD_PRELOAD_ADAPTER_H

#include <stdbool.h>

#include "common/preload_notes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* IRuntime::CreateRaw() and LoadedNetwork's constructor, as the machine sees them. */
typedef void *create_runtime_fn(const void *options);
typedef void *load_network_fn(void *self, void *network, const void *properties, void *service);
typedef void note_fn(enum note note, const char *text);

/* Each function calls Arm NN's `original`, and lets its exceptions pass. */
struct adapter {
    bool (*can_profile)(const void *options);
    void *(*create_runtime)(create_runtime_fn *original, const void *options);
    /* NULL where Arm NN cannot walk a network. */
    void *(*load_network)(load_network_fn *original, void *self, void *network,
                          const void *properties, void *service, note_fn *note);
};

__attribute__((visibility("default"))) extern const struct adapter tldecode_adapter;

#ifdef __cplusplus
}
#endif

#endif
