/* A finished profile as a document for another tool. Each returns TLD_E_MEMORY or `out->status`. */
#ifndef TLD_PRINT_EXPORTS_H
#define TLD_PRINT_EXPORTS_H

#include <tldecode/profile.h>

#include "base/writer.h"

/* Where a profile came from. The strings are users' text, and all but `input` may be NULL. */
typedef struct tld_origin {
    const char *input;
    const char *process;
    const char *software;
    uint32_t pid; /* 0 if unknown */
    bool damaged; /* some of the input could not be read */
} tld_origin;

typedef tld_status tld_export_fn(tld_writer *out, const tld_profile *profile,
                                 const tld_origin *origin);

tld_export_fn tld_print_chrome;
tld_export_fn tld_print_dot;
tld_export_fn tld_print_html;

#endif
