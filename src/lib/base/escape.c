#include "base/escape.h"

#include <stdio.h>

static const char replacement[] = "\xEF\xBF\xBD";

/* The letter that follows a backslash in C and JSON alike, or 0. */
static char escape_letter(uint32_t code)
{
    switch (code) {
    case '\t':
        return 't';
    case '\n':
        return 'n';
    case '\r':
        return 'r';
    default:
        return 0;
    }
}

tld_glyph tld_next_glyph(const char **text, const char *end)
{
    const char *start = *text;
    const tld_character character = tld_next_character(start, end);
    tld_glyph glyph = {.size = character.size, .width = tld_character_width(character.code)};
    *text += character.size;
    if (character.code != TLD_NOT_UTF8 && !tld_is_control(character.code)) {
        memcpy(glyph.bytes, start, character.size);
        return glyph;
    }

    int size;
    if (escape_letter(character.code))
        size = snprintf(glyph.bytes, sizeof glyph.bytes, "\\%c", escape_letter(character.code));
    else if (character.size == 1)
        size = snprintf(glyph.bytes, sizeof glyph.bytes, "\\x%02x", (unsigned char)*start);
    else
        size = snprintf(glyph.bytes, sizeof glyph.bytes, "\\u%04x", (uint16_t)character.code);
    glyph.size = glyph.width = (unsigned)size;
    return glyph;
}

void tld_put_visible(tld_writer *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        const tld_glyph glyph = tld_next_glyph(&text, end);
        tld_put_bytes(out, glyph.bytes, glyph.size);
    }
}

void tld_put_utf8(tld_writer *out, const char *text, size_t size)
{
    const char *end = text + size;
    const char *run = text;
    while (text < end) {
        const unsigned step = (uint8_t)*text < 0x80 ? 1 : tld_next_character(text, end).size;
        if (step == 1 && (uint8_t)*text >= 0x80) {
            tld_put_bytes(out, run, (size_t)(text - run));
            tld_put(out, replacement);
            run = text + 1;
        }
        text += step;
    }
    tld_put_bytes(out, run, (size_t)(end - run));
}

static bool is_plain_json(char letter)
{
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
}

static void put_json_character(tld_writer *out, const char *text, tld_character character)
{
    if (character.code == TLD_NOT_UTF8)
        tld_put(out, replacement);
    else if (character.code == '"' || character.code == '\\')
        tld_putf(out, "\\%c", *text);
    else if (escape_letter(character.code))
        tld_putf(out, "\\%c", escape_letter(character.code));
    else if (tld_is_control(character.code))
        tld_putf(out, "\\u%04x", (unsigned)character.code);
    else
        tld_put_bytes(out, text, character.size);
}

void tld_put_json(tld_writer *out, const char *text, size_t size)
{
    const char *end = text + size;
    tld_put_char(out, '"');
    while (text < end) {
        const char *run = text;
        while (text < end && is_plain_json(*text))
            text++;
        tld_put_bytes(out, run, (size_t)(text - run));
        if (text < end) {
            const tld_character character = tld_next_character(text, end);
            put_json_character(out, text, character);
            text += character.size;
        }
    }
    tld_put_char(out, '"');
}

void tld_put_json_text(tld_writer *out, const char *text)
{
    if (text)
        tld_put_json(out, text, strlen(text));
    else
        tld_put(out, "null");
}
