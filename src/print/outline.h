/*
 * The outline: what a run was, as text that users commit. tldecode(1) defines the format, and
 * every version of it that was ever written must go on being read.
 */
#ifndef TLD_PRINT_OUTLINE_H
#define TLD_PRINT_OUTLINE_H

#include "print/exports.h"

#define TLD_OUTLINE_SIGNATURE "tldecode outline"

enum {
    TLD_OUTLINE_VERSION = 1
};

typedef struct tld_outline_error {
    size_t line;       /* from 1 */
    const char *cause; /* in static storage */
} tld_outline_error;

tld_export_fn tld_print_outline;

/*
 * Fills an empty profile and finishes it.
 * Errors: TLD_E_MEMORY; TLD_E_FORMAT, with `*error` set.
 */
tld_status tld_read_outline(const char *text, size_t size, tld_profile *profile,
                            tld_outline_error *error);

#endif
