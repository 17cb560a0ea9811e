/* Users' text in the HTML report. */
#include "base/escape.h"
#include "export/html/html.h"

static const char *entity_of(char letter)
{
    switch (letter) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

/* Returns whether all of the text fitted. */
static bool put_escaped(tld_writer *out, const char *text, size_t limit)
{
    for (const char *end = text + strlen(text); text < end;) {
        const tld_glyph glyph = tld_next_glyph(&text, end);
        const char *entity = entity_of(glyph.bytes[0]);
        const size_t size = entity ? strlen(entity) : glyph.size;
        if (size > limit) {
            tld_put(out, "…");
            return false;
        }
        tld_put_bytes(out, entity ? entity : glyph.bytes, size);
        limit -= size;
    }
    return true;
}

void html_text(tld_writer *out, const char *text, size_t limit)
{
    (void)put_escaped(out, text, limit);
}

void html_label(tld_writer *out, const tld_layer *layer)
{
    if (!put_escaped(out, layer->label, HTML_NAME_BYTES))
        tld_putf(out, " #%u", (unsigned)layer->index);
}

void html_left_out(tld_writer *out, size_t shown, size_t count, const char *things)
{
    if (shown < count)
        tld_putf(out,
                 "<p class=aside>Left out: %zu of %zu %s. <code>tldecode report</code> has "
                 "them all in its other formats.</p>\n",
                 count - shown, count, things);
}
