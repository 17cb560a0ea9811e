#include "input/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 64 << 10
};

/* Every packet has three zeros in a row near its start, and not even UTF-16 text has. */
static const char binary_sign[3];

tld_status read_while_text(struct source *source, size_t limit, tld_bytes *head, bool *is_text)
{
    *is_text = true;
    while (*is_text) {
        const size_t from = head->count - TLD_MIN(head->count, sizeof binary_sign);
        if (head->count > limit)
            return TLD_E_LIMIT;
        if (!TLD_RESERVE(*head, head->count + BLOCK_SIZE))
            return TLD_E_MEMORY;
        const size_t size = source_read(source, head->at + head->count, BLOCK_SIZE);
        if (size == 0)
            break;
        head->count += size;
        *is_text = !memmem(head->at + from, head->count - from, binary_sign, sizeof binary_sign);
    }
    return TLD_OK;
}

tld_status text_to_utf8(tld_bytes *text)
{
    if (text->count < 2 ||
        (memcmp(text->at, "\xFF\xFE", 2) != 0 && memcmp(text->at, "\xFE\xFF", 2) != 0))
        return TLD_OK;
    tld_bytes utf8 = {0};
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-16");
    if ((intptr_t)converter == -1)
        return TLD_OK;
    const bool fits = TLD_RESERVE(utf8, text->count / 2 * 3);
    if (fits) {
        char *in = (char *)text->at;
        char *out = (char *)utf8.at;
        size_t room = utf8.capacity;
        /* It can stop early at what it has passed over, and fails for good only at a cut unit. */
        for (size_t left = text->count, before = 0; left != before && left > 0;) {
            before = left;
            (void)iconv(converter, &in, &left, &out, &room);
        }
        utf8.count = utf8.capacity - room;
        free(text->at);
        *text = utf8;
    }
    (void)iconv_close(converter);
    return fits ? TLD_OK : TLD_E_MEMORY;
}
