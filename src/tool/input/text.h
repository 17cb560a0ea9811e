/* The one place where a file's bytes become text: for logs, outlines and scripts alike. */
#ifndef TLD_INPUT_TEXT_H
#define TLD_INPUT_TEXT_H

#include "input/source.h"

enum {
    LONGEST_TEXT = 256 << 20
};

/*
 * Peeks up to the end, or to the first sign of binary data, which a capture gives within its first
 * bytes. Errors: TLD_E_FORMAT for binary data; TLD_E_LIMIT past LONGEST_TEXT; TLD_E_MEMORY.
 */
tld_status text_peek(struct source *source);

/*
 * Replaces a file's bytes with UTF-8 that has no byte order mark. A NUL follows the text, and is
 * not counted. Error: TLD_E_MEMORY.
 */
tld_status text_decode(tld_bytes *text);

/*
 * Reads and decodes a file that should be `what`; "-" is standard input. The text has no NUL but
 * the one after it. The caller frees it in any case. Errors: TLD_E_MEMORY; E_REFUSED.
 */
tld_status text_read_file(const char *path, const char *what, tld_bytes *text, struct error *error);

#endif
