/* The recorder's side of --inject: an environment that preloads src/preload, and what it did. */
#ifndef TLD_RECORD_INJECTION_H
#define TLD_RECORD_INJECTION_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"
#include "record/notice.h"

/* All zero injects nothing, and every function but the first accepts that. */
struct injection {
    char **environment; /* for record_settings */
    int notes;          /* a socket, on which the library says what it did */
    int folder;         /* the library's */
    tld_arena storage;
};

/* It serves any number of commands, one after another. Errors: E_REFUSED; TLD_E_MEMORY. */
tld_status injection_prepare(struct injection *injection, struct error *error);

/*
 * Call it after each command. It tells what the library could not do since the last call and,
 * unless something was `recorded`, why nothing was.
 */
void injection_explain(const struct injection *injection, bool recorded,
                       const struct notice_sink *notices);

void injection_free(struct injection *injection);

#endif
