/*
 * An outline lists a run's networks, layers and connections, as text that users commit.
 * tldecode-outline(5) defines the format, and every version that was ever written must go on being
 * read.
 */
#ifndef TLD_OUTLINE_OUTLINE_H
#define TLD_OUTLINE_OUTLINE_H

#include <tldecode/profile.h>

#include "base/error.h"
#include "base/writer.h"

#define OUTLINE_SIGNATURE "tldecode outline"

enum {
    OUTLINE_VERSION = 1
};

/* Errors: TLD_E_MEMORY; `out->status`. */
tld_status write_outline(tld_writer *out, const tld_profile *profile);

/* Fills and finishes an empty profile from `path`'s text. Errors: TLD_E_MEMORY; E_REFUSED. */
tld_status read_outline(const char *path, const char *text, tld_profile *profile,
                        struct error *error);

#endif
