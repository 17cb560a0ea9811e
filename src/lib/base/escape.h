/* Writes any bytes as inert, valid UTF-8 text for one destination or another. */
#ifndef TLD_BASE_ESCAPE_H
#define TLD_BASE_ESCAPE_H

#include "base/text.h"
#include "base/writer.h"

/* One character as a person should see it. */
typedef struct tld_glyph {
    char bytes[8];
    unsigned size;
    unsigned width;
} tld_glyph;

/* The character at `*text`, which moves past it. Controls and stray bytes are spelled out. */
tld_glyph tld_next_glyph(const char **text, const char *end);

/* All the glyphs of a text, for a terminal or any other place that a person reads. */
void tld_put_visible(tld_writer *out, const char *text, size_t size);

/* The text as it is, but with U+FFFD for each byte that is not UTF-8. */
void tld_put_utf8(tld_writer *out, const char *text, size_t size);

/* A JSON string, quotes included. */
void tld_put_json(tld_writer *out, const char *text, size_t size);

/* The same for a C string, or `null` for NULL. */
void tld_put_json_text(tld_writer *out, const char *text);

#endif
