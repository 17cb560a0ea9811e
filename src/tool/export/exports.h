/* A finished profile as a document for another tool. Each returns TLD_E_MEMORY or `out->status`. */
#ifndef TLD_EXPORT_EXPORTS_H
#define TLD_EXPORT_EXPORTS_H

#include "tables/selection.h"

typedef tld_status write_fn(tld_writer *out, const struct results *results);

write_fn write_check_junit;
write_fn write_diff_junit;
write_fn write_sqlite; /* exists only with HAVE_SQLITE */

/* Where a profile came from. The strings are users' text, and all but `input` may be NULL. */
struct origin {
    const char *input;
    const char *process;
    const char *software;
    uint32_t pid; /* 0 if unknown */
    bool damaged; /* some of the input could not be read */
};

typedef tld_status export_fn(tld_writer *out, const tld_profile *profile,
                             const struct origin *origin);

export_fn write_chrome;
export_fn write_dot;
export_fn write_html;

#endif
