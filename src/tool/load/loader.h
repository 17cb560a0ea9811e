/* The one way from a path to runs: their records, names and profiles, with all their problems. */
#ifndef TLD_LOAD_LOADER_H
#define TLD_LOAD_LOADER_H

#include "load/capture.h"

/*
 * Reads a file, or standard input for "-". Damage is no failure: it is among the problems.
 * `capture` must stay where it is, and capture_free() is due in any case.
 * Errors: E_REFUSED, with the cause among the problems; TLD_E_MEMORY; what a callback returned.
 */
tld_status capture_load(struct capture *capture, const char *path, const struct request *request);
void capture_free(struct capture *capture);

typedef tld_status path_fn(void *user, const char *path);

/*
 * Calls `visit` with `path` or, if that is a folder, with each file in it that is not hidden, in
 * natural order. Errors: E_REFUSED; TLD_E_MEMORY; what `visit` returned.
 */
tld_status for_each_capture(const char *path, path_fn *visit, void *user, struct error *error);

#endif
