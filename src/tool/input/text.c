#include "input/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "input/file.h"

enum {
    ESCAPE = 0x1B,
    CENSUS_WINDOW = 4096,
    MOST_SMALL_NUMBERS = 16, /* in a window of text */
    LONGEST_HOLE = 16 << 20
};

/* A console or a rotated log has NULs too, but not the small numbers of binary data. */
struct census {
    size_t seen;
    size_t window;
    size_t small_numbers; /* in that window: a byte that is no ASCII text, and then a NUL */
    size_t hole;          /* NULs in a row */
};

static bool starts_with(const tld_bytes *text, const char *mark)
{
    return text->count >= strlen(mark) && memcmp(text->at, mark, strlen(mark)) == 0;
}

static bool is_utf16(const tld_bytes *text)
{
    return starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF");
}

static bool is_ascii_text(uint8_t byte)
{
    return (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r');
}

/* The first packet of a stream is known at once, since a live one may send no more for now. */
static bool has_metadata(const tld_bytes *bytes, size_t from)
{
    enum {
        MAGIC_OFFSET = 8,
        START_SIZE = 12
    };
    static const uint8_t header[4];
    const uint8_t *end = bytes->at + bytes->count;
    for (const uint8_t *at = bytes->at + from - TLD_MIN(from, START_SIZE);
         (at = memchr(at, 0, (size_t)(end - at))) && end - at >= START_SIZE; at++)
        if (memcmp(at, header, sizeof header) == 0 && (memcmp(at + MAGIC_OFFSET, "4TIE", 4) == 0 ||
                                                       memcmp(at + MAGIC_OFFSET, "EIT4", 4) == 0))
            return true;
    return false;
}

/* Judges the bytes that have come since the last call. */
static bool is_binary(struct census *census, const tld_bytes *bytes)
{
    const size_t from = census->seen;
    const uint8_t *end = bytes->at + bytes->count;
    census->seen = bytes->count;
    for (const uint8_t *at = bytes->at + TLD_MAX(from, 1); (at = memchr(at, 0, (size_t)(end - at)));
         at++) {
        const size_t window = (size_t)(at - bytes->at) / CENSUS_WINDOW;
        if (window != census->window)
            census->small_numbers = 0;
        census->window = window;
        census->small_numbers += at[-1] && !is_ascii_text(at[-1]);
        census->hole = at[-1] ? 1 : census->hole + 1;
        if (census->small_numbers > MOST_SMALL_NUMBERS || census->hole > LONGEST_HOLE)
            return true;
    }
    return has_metadata(bytes, from);
}

tld_status text_peek(struct source *source)
{
    struct census census = {0};
    for (size_t seen = 0; source_peek(source, seen + 1) > seen; seen = source->peeked.count) {
        if (!is_utf16(&source->peeked) && is_binary(&census, &source->peeked))
            return TLD_E_FORMAT;
        if (source->peeked.count > LONGEST_TEXT)
            return TLD_E_LIMIT;
    }
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : TLD_OK;
}

/* As PowerShell and Notepad write it. A unit that is not valid is left out. */
static tld_status convert_utf16(tld_bytes *text)
{
    /* Given plain "UTF-16", not every iconv heeds the byte order mark. */
    iconv_t converter = iconv_open("UTF-8", text->at[0] == 0xFF ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter == -1)
        return errno == EINVAL ? TLD_E_UNKNOWN : TLD_E_MEMORY;
    tld_bytes utf8 = {0};
    const bool fits = TLD_RESERVE(utf8, text->count / 2 * 3);
    char *in = (char *)text->at;
    char *out = (char *)utf8.at;
    size_t room = utf8.capacity;
    while (fits && iconv(converter, &in, &text->count, &out, &room) == (size_t)-1 &&
           errno == EILSEQ) {
        in += 2;
        text->count -= 2;
    }
    (void)iconv_close(converter);
    free(text->at);
    *text = (tld_bytes){utf8.at, utf8.capacity - room, utf8.capacity};
    return fits ? TLD_OK : TLD_E_MEMORY;
}

tld_status text_decode(tld_bytes *text)
{
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (is_utf16(text))
        TLD_TRY(convert_utf16(text));
    if (starts_with(text, utf8_mark)) {
        text->count -= strlen(utf8_mark);
        memmove(text->at, text->at + strlen(utf8_mark), text->count);
    }
    if (!TLD_RESERVE(*text, text->count + 1))
        return TLD_E_MEMORY;
    text->at[text->count] = '\0';
    return TLD_OK;
}

/* The size of the control sequence, as ECMA-48 lays them out, that starts at an escape. */
static size_t sequence_size(const char *text)
{
    size_t size = 2;
    if (text[1] == ']') {
        size += strcspn(text + size, "\a\x1B\n");
        return size + (text[size] == '\a');
    }
    if (text[1] == '[')
        size += strspn(text + size, "0123456789:;<=>?");
    else
        size = 1 + strspn(text + 1, "#()*+");
    return size + (text[size] >= '0' && text[size] <= '~');
}

/*
 * What other tools write in place of a character. A layer's name can hold the same text, so each
 * is put back only if a sign somewhere shows that the tool was at work.
 */
static const struct stand_in {
    const char *text;
    char meaning;
    const char *signs[3]; /* each starts with the text */
} stand_ins[] = {
    /* Syslog. */
    {"#011", '\t', {"#011#011"}},
    {"#015", '\r', {"#015\n"}},
    {"#033", ESCAPE, {"#033["}},
    /* A pager or an editor. */
    {"^M", '\r', {"^M\n"}},
    {"^[", ESCAPE, {"^[["}},
    /* A web page. */
    {"\u00A0", ' ', {"\u00A0\u00A0", "\u00A0 ", "\u00A0{"}},
};

/* `at` is in a text that has a NUL after it. */
static bool stands_at(const uint8_t *at, const char *part)
{
    return strncmp((const char *)at, part, strlen(part)) == 0;
}

static bool is_in_use(const struct stand_in *stand_in, const tld_bytes *text)
{
    const uint8_t *const end = text->at + text->count;
    for (const uint8_t *at = text->at; (at = memchr(at, *stand_in->text, (size_t)(end - at))); at++)
        for (size_t i = 0; i < TLD_COUNT(stand_in->signs) && stand_in->signs[i]; i++)
            if (stands_at(at, stand_in->signs[i]))
                return true;
    return false;
}

static void put_back(const struct stand_in *stand_in, tld_bytes *text)
{
    const size_t size = strlen(stand_in->text);
    const uint8_t *const end = text->at + text->count;
    uint8_t *out = text->at;
    for (const uint8_t *in = text->at; in < end;) {
        const bool is_here = *in == (uint8_t)*stand_in->text && stands_at(in, stand_in->text);
        *out++ = is_here ? (uint8_t)stand_in->meaning : *in;
        in += is_here ? size : 1;
    }
    *out = '\0';
    text->count = (size_t)(out - text->at);
}

static void drop_controls(tld_bytes *text)
{
    char *const start = (char *)text->at;
    char *out = start;
    for (const char *in = start, *end = start + text->count; in < end;) {
        const size_t plain = strcspn(in, "\x1B\r");
        if (out != in)
            memmove(out, in, plain);
        out += plain;
        in += plain;
        if (*in == ESCAPE)
            in += sequence_size(in);
        else if (*in == '\0' || in[1] == '\r' || in[1] == '\n')
            in++;
        else
            *out++ = *in++;
    }
    *out = '\0';
    text->count = (size_t)(out - start);
}

void text_make_plain(tld_bytes *text)
{
    for (size_t i = 0; i < TLD_COUNT(stand_ins); i++)
        if (is_in_use(&stand_ins[i], text))
            put_back(&stand_ins[i], text);
    drop_controls(text);
}

tld_status text_read_file(const char *path, const char *what, tld_bytes *text, struct error *error)
{
    struct file file;
    *text = (tld_bytes){0};
    if (!file_open(&file, path))
        return error_set(error, "%s: %s", path, strerror(errno));
    (void)source_peek(&file.source, LONGEST_TEXT + 1);
    *text = source_take_peeked(&file.source);
    source_close(&file.source);
    if (file.source.status == TLD_E_FORMAT)
        return error_set(error, "%s: %s", path, file.source.cause);
    TLD_TRY(file.source.status);
    if (text->count > LONGEST_TEXT)
        return error_set(error, "%s: is too large: the limit for such a file is %d MiB", path,
                         LONGEST_TEXT >> 20);
    const tld_status status = text_decode(text);
    if (status == TLD_E_UNKNOWN)
        return error_set(error, "%s: " TEXT_WITHOUT_CONVERTER, path);
    TLD_TRY(status);
    if (strlen((const char *)text->at) < text->count)
        return error_set(error,
                         "%s: is not %s: it has NUL bytes, so it is not text, or is UTF-16 with no "
                         "byte order mark",
                         path, what);
    return TLD_OK;
}
