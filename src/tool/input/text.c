#include "input/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "input/file.h"

tld_status text_peek(struct source *source)
{
    /* Every packet has three zeros in a row near its start, and not even UTF-16 text has. */
    static const char binary_sign[3];
    for (size_t seen = 0; source_peek(source, seen + 1) > seen; seen = source->peeked.count) {
        const size_t from = seen - TLD_MIN(seen, sizeof binary_sign);
        if (memmem(source->peeked.at + from, source->peeked.count - from, binary_sign,
                   sizeof binary_sign))
            return TLD_E_FORMAT;
        if (source->peeked.count > LONGEST_TEXT)
            return TLD_E_LIMIT;
    }
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : TLD_OK;
}

static bool starts_with(const tld_bytes *text, const char *mark)
{
    return text->count >= strlen(mark) && memcmp(text->at, mark, strlen(mark)) == 0;
}

/* As PowerShell and Notepad write it. A unit that is not valid is left out. */
static bool convert_utf16(tld_bytes *text)
{
    tld_bytes utf8 = {0};
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return true;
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
    return fits;
}

tld_status text_decode(tld_bytes *text)
{
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if ((starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF")) && !convert_utf16(text))
        return TLD_E_MEMORY;
    if (starts_with(text, utf8_mark)) {
        text->count -= strlen(utf8_mark);
        memmove(text->at, text->at + strlen(utf8_mark), text->count);
    }
    if (!TLD_RESERVE(*text, text->count + 1))
        return TLD_E_MEMORY;
    text->at[text->count] = '\0';
    return TLD_OK;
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
    TLD_TRY(text_decode(text));
    if (strlen((const char *)text->at) < text->count)
        return error_set(error,
                         "%s: is not %s: it has NUL bytes, so it is not text, or is UTF-16 with no "
                         "byte order mark",
                         path, what);
    return TLD_OK;
}
