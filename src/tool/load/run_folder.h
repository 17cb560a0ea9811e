/* A folder of runs, which stands for the captures in it. */
#ifndef TLD_LOAD_RUN_FOLDER_H
#define TLD_LOAD_RUN_FOLDER_H

#include "base/error.h"

typedef tld_status path_fn(void *user, const char *path);

/*
 * Calls `visit` with `path` or, if that is a folder of runs, with each capture in it that is not
 * hidden, in natural order. Errors: E_REFUSED; TLD_E_MEMORY; what `visit` returned.
 */
tld_status for_each_capture(const char *path, path_fn *visit, void *user, struct error *error);

#endif
