#include "export/markup.h"

#include "base/escape.h"

static const char *escaped(const tld_glyph *glyph)
{
    static const char *const entities[UINT8_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    const char *entity = entities[(uint8_t)glyph->bytes[0]];
    return entity ? entity : glyph->bytes;
}

bool html_text(tld_writer *out, const char *text, size_t limit)
{
    for (const char *end = text + strlen(text); text < end;) {
        const tld_glyph glyph = tld_next_glyph(&text, end);
        const size_t size = strlen(escaped(&glyph));
        if (size > limit) {
            tld_put(out, "…");
            return false;
        }
        tld_put(out, escaped(&glyph));
        limit -= size;
    }
    return true;
}

void xml_text(tld_writer *out, const char *text, bool keep_lines)
{
    for (const char *end = text + strlen(text); text < end;) {
        const uint32_t code = tld_next_character(text, end).code;
        const tld_glyph glyph = tld_next_glyph(&text, end);
        if (code == '\n' && keep_lines)
            tld_put(out, "&#10;");
        else if (code == 0xFFFE || code == 0xFFFF) /* XML forbids these, even as references */
            tld_putf(out, "\\u%04x", (unsigned)code);
        else
            tld_put(out, escaped(&glyph));
    }
}
