/* Finds the functions that ours stand in front of, wherever the application's Arm NN is. */
#ifndef TLD_PRELOAD_ORIGINALS_H
#define TLD_PRELOAD_ORIGINALS_H

#include <stdatomic.h>

/* To be cast to the function's real type. */
typedef void any_fn(void);

/* What `caller` would have called without us. It stays loaded from then on. */
any_fn *find_original(const char *symbol, const void *caller);

/* The function in that library or one it needs; NULL if the library is not loaded already. */
any_fn *find_in_library(const char *library, const char *symbol);

/* For a function that is called too often to look for each time. */
struct memo {
    const char *symbol;
    _Atomic(const void *) key;
    _Atomic(any_fn *) original;
};

/* Like find_original(). `key` is an address in the same Arm NN, and the same at every call. */
any_fn *recall_original(struct memo *memo, const void *key, const void *caller);

#endif
