/* Gives a capture what only JSON profiles know: its layers' operators, shapes and kernels. */
#ifndef TLD_IMPORT_DETAILS_DETAILS_H
#define TLD_IMPORT_DETAILS_DETAILS_H

#include <tldecode/profile.h>

#include "base/error.h"

struct details_file {
    const char *name;
    tld_profile *profile; /* finished */
};

/*
 * Gives each network of `target` the details of the one in `files` that is most like it. Call it
 * as the `amend` of tld_finish_amended(). Errors: TLD_E_MEMORY; E_REFUSED if a file describes none
 * of the networks; `*refused` is then its place in `files`, and `target` is as it was.
 */
tld_status add_details(tld_profile *target, const struct details_file *files, size_t count,
                       size_t *refused, struct error *error);

#endif
