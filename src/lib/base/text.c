#include "base/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/compiler.h"

struct range {
    uint32_t first, last;
};

static bool is_in(uint32_t code, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

tld_character tld_next_character(const char *text, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const tld_character invalid = {TLD_NOT_UTF8, 1};
    const uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return (tld_character){lead, 1};

    const unsigned size = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead >= 0xF8 || size > (size_t)(end - text))
        return invalid;
    uint32_t code = lead & (0x7FU >> size);
    for (unsigned i = 1; i < size; i++) {
        if (((uint8_t)text[i] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[size] || code > 0x10FFFF || surrogate ? invalid
                                                                 : (tld_character){code, size};
}

bool tld_is_control(uint32_t code)
{
    static const struct range controls[] = {{0, 0x1F},        {0x7F, 0x9F},     {0x61C, 0x61C},
                                            {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
    return is_in(code, controls, TLD_COUNT(controls));
}

/* wcwidth() would tie the library to the caller's locale, so these are the common blocks. */
unsigned tld_character_width(uint32_t code)
{
    static const struct range combining[] = {{0x300, 0x36F},   {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},
                                             {0x200B, 0x200D}, {0x20D0, 0x20FF}, {0x3099, 0x309A},
                                             {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}};
    static const struct range wide[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                        {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                        {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
    if (is_in(code, combining, TLD_COUNT(combining)))
        return 0;
    return is_in(code, wide, TLD_COUNT(wide)) ? 2 : 1;
}

bool tld_glob(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool tld_same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool tld_starts_with(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

tld_brief_name tld_brief_bytes(const char *name, size_t size)
{
    static const char ellipsis[] = "…";
    tld_brief_name brief = {0};
    if (size <= TLD_BRIEF_BYTES) {
        memcpy(brief.text, name, size);
        return brief;
    }
    size_t head = (TLD_BRIEF_BYTES - strlen(ellipsis)) / 2;
    size_t tail = head;
    while (head > 0 && is_continuation(name[head]))
        head--;
    while (tail > 0 && is_continuation(name[size - tail]))
        tail--;
    (void)snprintf(brief.text, sizeof brief.text, "%.*s%s%.*s", (int)head, name, ellipsis,
                   (int)tail, name + size - tail);
    return brief;
}

tld_brief_name tld_brief(const char *name)
{
    return tld_brief_bytes(name, strlen(name));
}
