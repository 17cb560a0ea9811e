/* Tells a log from a capture, by reading for as long as the input could be text. */
#ifndef TLD_INPUT_TEXT_H
#define TLD_INPUT_TEXT_H

#include "base/array.h"
#include "input/source.h"

/*
 * Reads into `head` up to the end, or to the first sign of binary data, which a capture gives
 * within its first bytes. Errors: TLD_E_MEMORY; TLD_E_LIMIT past `limit` bytes of text.
 */
tld_status read_while_text(struct source *source, size_t limit, tld_bytes *head, bool *is_text);

/*
 * If the text is UTF-16, as from a PowerShell redirect, replaces it with UTF-8.
 * Error: TLD_E_MEMORY.
 */
tld_status text_to_utf8(tld_bytes *text);

#endif
