#include "preload/originals.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* POSIX allows this conversion, though ISO C does not. */
static any_fn *look_up(void *scope, const char *symbol)
{
    return __extension__(any_fn *) dlsym(scope, symbol);
}

/* Our own hook does, and so may one that the user preloaded ahead of it. */
static bool leads_back_to_us(any_fn *function, const char *symbol)
{
    static const char here;
    Dl_info ours;
    Dl_info its;
    return function == look_up(RTLD_DEFAULT, symbol) ||
           (dladdr(&here, &ours) && dladdr(__extension__(const void *) function, &its) &&
            its.dli_fbase == ours.dli_fbase);
}

any_fn *find_in_library(const char *library, const char *symbol)
{
    void *handle = *library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    any_fn *found = handle ? look_up(handle, symbol) : NULL;
    if (found && !leads_back_to_us(found, symbol))
        return found;
    if (handle)
        (void)dlclose(handle);
    return NULL;
}

struct nth_library {
    size_t to_skip;
    char path[PATH_MAX];
};

static int take_nth(struct dl_phdr_info *library, size_t size, void *user)
{
    struct nth_library *nth = user;
    (void)size;
    if (nth->to_skip-- > 0)
        return 0;
    (void)snprintf(nth->path, sizeof nth->path, "%s", library->dlpi_name);
    return 1;
}

/* One at a time, since dlopen() within dl_iterate_phdr() can deadlock. */
static any_fn *find_anywhere(const char *symbol)
{
    any_fn *found = NULL;
    for (size_t n = 0; !found; n++) {
        struct nth_library nth = {n};
        if (!dl_iterate_phdr(take_nth, &nth))
            break;
        found = find_in_library(nth.path, symbol);
    }
    return found;
}

any_fn *find_original(const char *symbol, const void *caller)
{
    Dl_info from;
    any_fn *found = look_up(RTLD_NEXT, symbol);
    /* An Arm NN that came with RTLD_LOCAL is seen only from the library that brought it. */
    if (!found && dladdr(caller, &from))
        found = find_in_library(from.dli_fname, symbol);
    /* After a tail call, the return address is not in that library. */
    if (!found)
        found = find_anywhere(symbol);
    if (!found)
        abort(); /* without us, the dynamic linker would have ended the program */
    (void)dlerror();
    return found;
}

/* Only the first key is remembered: it takes two Arm NNs in one process to have a second. */
any_fn *recall_original(struct memo *memo, const void *key, const void *caller)
{
    if (memo->key == key)
        return memo->original;
    any_fn *found = find_original(memo->symbol, caller);
    any_fn *none = NULL;
    if (atomic_compare_exchange_strong(&memo->original, &none, found))
        memo->key = key;
    return found;
}
