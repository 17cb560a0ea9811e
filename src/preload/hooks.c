/*
 * The functions of Arm NN that we stand in front of. Every process that the command starts loads
 * this, so it needs only the C library and does nothing until Arm NN creates a runtime.
 *
 * The hooks are C functions with C++ names. A method's first argument is its object, a reference
 * or a std::unique_ptr is passed as a pointer, and on 32-bit Arm a constructor returns its object.
 */
#include <armnn/Version.hpp>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/compiler.h"
#include "preload/adapter.h"
#include "preload/notes.h"
#include "preload/originals.h"
#include "preload/pacing.h"
#include "preload/runtimes.h"

/* The namespace changed with release 22.05. */
#if ARMNN_MAJOR_VERSION >= 29
#define PIPE "_ZN3arm4pipe"
#else
#define PIPE "_ZN5armnn9profiling"
#endif
#ifdef __LP64__
#define SIZE_T "m"
#else
#define SIZE_T "j"
#endif
#define BUFFER "RSt10unique_ptrINS0_13IPacketBufferESt14default_deleteIS3_EE"

#define CREATE_RUNTIME "_ZN5armnn8IRuntime9CreateRawERKNS0_15CreationOptionsE"
#define DESTROY_RUNTIME "_ZN5armnn8IRuntime7DestroyEPS0_"
#define MAKE_POOL PIPE "13BufferManagerC1Ejj"
#define COMMIT PIPE "13BufferManager6CommitE" BUFFER "jb"
#define MARK_READ PIPE "13BufferManager8MarkReadE" BUFFER
#define RELEASE PIPE "13BufferManager7ReleaseE" BUFFER
#define POLL_SOCKET "_ZN3arm4pipe4PollEP6pollfdmi"
#define WRITE_SOCKET "_ZN3arm4pipe5WriteEiPKv" SIZE_T
#define LOAD_NETWORK                                                                               \
    "_ZN5armnn13LoadedNetworkC1ESt10unique_ptrINS_17IOptimizedNetworkESt14default_deleteIS2_EE"    \
    "RKNS_18INetworkPropertiesEPN3arm4pipe17IProfilingServiceE"

#define HOOK(symbol) __asm__(symbol) __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

typedef void destroy_runtime_fn(void *runtime);
typedef void *make_pool_fn(void *self, unsigned buffers, unsigned size);
typedef void commit_fn(void *self, void *buffer, unsigned size, bool notify);
typedef void give_back_fn(void *self, void *buffer);
typedef int poll_socket_fn(struct pollfd *sockets, nfds_t count, int timeout_ms);
typedef long write_socket_fn(int socket, const void *bytes, size_t size);

create_runtime_fn create_runtime HOOK(CREATE_RUNTIME);
destroy_runtime_fn destroy_runtime HOOK(DESTROY_RUNTIME);
make_pool_fn make_pool HOOK(MAKE_POOL);
commit_fn commit HOOK(COMMIT);
give_back_fn mark_read HOOK(MARK_READ);
poll_socket_fn poll_socket HOOK(POLL_SOCKET);
write_socket_fn write_socket HOOK(WRITE_SOCKET);
load_network_fn load_network HOOK(LOAD_NETWORK);

static _Atomic(const struct adapter *) adapter;
static _Thread_local bool pool_wanted; /* this thread is creating a runtime that we profile */
static _Thread_local const void *its_pool;

static const char *library_of(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : "";
}

static const void *vtable_of(const void *object)
{
    return *(const void *const *)object;
}

static bool is_our_armnn(any_fn *function, const char *symbol)
{
    return function == find_in_library(PRELOAD_ARMNN, symbol);
}

static const struct adapter *load_adapter(void)
{
    char path[PATH_MAX];
    const char *self = library_of(&adapter);
    const char *slash = strrchr(self, '/');
    (void)snprintf(path, sizeof path, "%.*stldecode-armnn.so", slash ? (int)(slash + 1 - self) : 0,
                   self);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    adapter = handle ? dlsym(handle, "tldecode_adapter") : NULL;
    return adapter;
}

/* If not, the recorder is told why. */
static bool can_inject(any_fn *create, const void *options)
{
    if (!recorder_is_there())
        return false;
    if (!is_our_armnn(create, CREATE_RUNTIME))
        send_note(NOTE_OTHER_ARMNN, library_of(__extension__(const void *) create));
    else if (!adapter && !load_adapter())
        send_note(NOTE_NO_ADAPTER, dlerror());
    else if (!adapter->can_profile(options))
        send_note(NOTE_OWN_HANDLERS, "");
    else
        return true;
    return false;
}

void *create_runtime(const void *options)
{
    any_fn *original = find_original(CREATE_RUNTIME, CALLER);
    pool_wanted = can_inject(original, options);
    if (!pool_wanted)
        return ((create_runtime_fn *)original)(options);
    send_note(NOTE_INJECTED, "");
    pacing_start();
    void *runtime = adapter->create_runtime((create_runtime_fn *)original, options);
    runtimes_add(runtime, pool_wanted ? NULL : its_pool);
    if (pool_wanted)
        send_note(NOTE_SMALL_POOL, "");
    if (runtimes_count() > 1)
        send_note(NOTE_SEVERAL_RUNTIMES, "");
    return runtime;
}

void destroy_runtime(void *runtime)
{
    if (is_inherited(runtime))
        return;
    runtimes_remove(runtime);
    ((destroy_runtime_fn *)find_original(DESTROY_RUNTIME, CALLER))(runtime);
}

void *make_pool(void *self, unsigned buffers, unsigned size)
{
    if (pool_wanted) {
        buffers = TLD_MAX(buffers, POOL_BUFFERS);
        its_pool = self;
        pool_wanted = false;
    }
    return ((make_pool_fn *)find_original(MAKE_POOL, CALLER))(self, buffers, size);
}

void commit(void *self, void *buffer, unsigned size, bool notify)
{
    static struct memo memo = {COMMIT};
    static struct memo release = {RELEASE};
    if (is_inherited(self)) {
        send_note(NOTE_FORKED, "");
        ((give_back_fn *)recall_original(&release, vtable_of(self), CALLER))(self, buffer);
        return;
    }
    pacing_queue(size);
    ((commit_fn *)recall_original(&memo, vtable_of(self), CALLER))(self, buffer, size, notify);
}

void mark_read(void *self, void *buffer)
{
    static struct memo memo = {MARK_READ};
    ((give_back_fn *)recall_original(&memo, vtable_of(self), CALLER))(self, buffer);
    pacing_sent();
}

int poll_socket(struct pollfd *sockets, nfds_t count, int timeout_ms)
{
    static struct memo memo = {POLL_SOCKET};
    poll_socket_fn *original = (poll_socket_fn *)recall_original(&memo, CALLER, CALLER);
    return pacing_hide_hangup(original(sockets, count, timeout_ms), sockets, timeout_ms);
}

long write_socket(int socket, const void *bytes, size_t size)
{
    static struct memo memo = {WRITE_SOCKET};
    pacing_write(socket);
    return ((write_socket_fn *)recall_original(&memo, CALLER, CALLER))(socket, bytes, size);
}

void *load_network(void *self, void *network, const void *properties, void *service)
{
    any_fn *found = find_original(LOAD_NETWORK, CALLER);
    load_network_fn *original = (load_network_fn *)found;
    if (adapter && adapter->load_network && is_our_armnn(found, LOAD_NETWORK))
        return adapter->load_network(original, self, network, properties, service, send_note);
    return original(self, network, properties, service);
}
