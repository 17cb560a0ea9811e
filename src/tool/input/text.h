/* The one place where a file's bytes become text: for logs, outlines and scripts alike. */
#ifndef TLD_INPUT_TEXT_H
#define TLD_INPUT_TEXT_H

#include "input/source.h"

enum {
    LONGEST_TEXT = 256 << 20
};

/*
 * Peeks up to the end, or until the data shows itself binary, as a capture does within its first
 * bytes. NULs alone do not. Errors: TLD_E_FORMAT for binary data; TLD_E_LIMIT past LONGEST_TEXT;
 * TLD_E_MEMORY.
 */
tld_status text_peek(struct source *source);

/*
 * Replaces a file's bytes with UTF-8 that has no byte order mark. A NUL follows the text, and is
 * not counted. Errors: TLD_E_MEMORY; TLD_E_UNKNOWN, for which the words are below.
 */
tld_status text_decode(tld_bytes *text);

/* glibc's converters are separate files, which a board's image may leave out. */
#define TEXT_WITHOUT_CONVERTER                                                                     \
    "is UTF-16, and this system's C library has no converter for it; save it as UTF-8"

/*
 * Takes out of decoded text what a terminal or a log has added: NULs, colours and other control
 * sequences, and carriage returns that end a line. What syslog, a pager or a web page
 * wrote in place of a character, such as #011 for a tab, becomes that character again.
 */
void text_make_plain(tld_bytes *text);

/*
 * Reads and decodes a file that should be `what`; "-" is standard input. The text has no NUL but
 * the one after it. The caller frees it in any case. Errors: TLD_E_MEMORY; E_REFUSED.
 */
tld_status text_read_file(const char *path, const char *what, tld_bytes *text, struct error *error);

#endif
