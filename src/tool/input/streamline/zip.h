/* The members of a zip file, in the order in which they come, so that it can be on a pipe. */
#ifndef TLD_INPUT_STREAMLINE_ZIP_H
#define TLD_INPUT_STREAMLINE_ZIP_H

#include "input/source.h"

bool zip_probe(struct source *source);

typedef tld_status zip_member_fn(void *user, const char *path, struct source *content);

/*
 * Calls `visit` with each file. Damage is reported, and ends the reading.
 * Errors: E_REFUSED; TLD_E_MEMORY; what `visit` returned.
 */
tld_status zip_read(struct source *source, zip_member_fn *visit, void *user,
                    const tld_problem_sink *problems);

#endif
