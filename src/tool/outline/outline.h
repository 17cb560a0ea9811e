/*
 * An outline lists a run's networks, layers and connections, as text that users commit. tldecode(1)
 * defines the format, and every version of it that was ever written must go on being read.
 */
#ifndef TLD_OUTLINE_OUTLINE_H
#define TLD_OUTLINE_OUTLINE_H

#include <tldecode/profile.h>

#include "base/writer.h"

#define OUTLINE_SIGNATURE "tldecode outline"

enum {
    OUTLINE_VERSION = 1
};

struct outline_error {
    size_t line;       /* from 1 */
    const char *cause; /* in static storage */
};

/* Errors: TLD_E_MEMORY; `out->status`. */
tld_status write_outline(tld_writer *out, const tld_profile *profile);

/*
 * Fills an empty profile and finishes it. The text is as text_read_file() returns it.
 * Errors: TLD_E_MEMORY; TLD_E_FORMAT, with `*error` set.
 */
tld_status read_outline(const char *text, size_t size, tld_profile *profile,
                        struct outline_error *error);

#endif
