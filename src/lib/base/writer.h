/* Buffered output. After a failed write the rest is discarded, so callers check only the last. */
#ifndef TLD_BASE_WRITER_H
#define TLD_BASE_WRITER_H

#include <string.h>
#include <tldecode/table.h>

#include "base/compiler.h"
#include "base/number.h"

enum {
    TLD_WRITER_SIZE = 1 << 16
};

typedef struct tld_writer {
    char *at; /* the first free byte */
    tld_write_fn *write;
    void *user;
    tld_status status;
    char buffer[TLD_WRITER_SIZE];
} tld_writer;

void tld_writer_init(tld_writer *out, tld_write_fn *write, void *user);
tld_status tld_writer_flush(tld_writer *out);

static inline size_t tld_writer_free_bytes(const tld_writer *out)
{
    return (size_t)(out->buffer + TLD_WRITER_SIZE - out->at);
}

/* Room for up to TLD_WRITER_SIZE bytes. The caller fills it and moves `out->at` past its text. */
static inline char *tld_writer_room(tld_writer *out, size_t size)
{
    if (size > tld_writer_free_bytes(out))
        (void)tld_writer_flush(out);
    return out->at;
}

void tld_put_overflowing(tld_writer *out, const char *text, size_t size);

static inline void tld_put_bytes(tld_writer *out, const void *data, size_t size)
{
    if (size > tld_writer_free_bytes(out)) {
        tld_put_overflowing(out, data, size);
        return;
    }
    memcpy(out->at, data, size);
    out->at += size;
}

static inline void tld_put(tld_writer *out, const char *text)
{
    tld_put_bytes(out, text, strlen(text));
}

static inline void tld_put_char(tld_writer *out, char letter)
{
    tld_put_bytes(out, &letter, 1);
}

static inline void tld_put_number(tld_writer *out, uint64_t value)
{
    out->at = tld_format_number(tld_writer_room(out, TLD_NUMBER_SIZE), value);
}

static inline void tld_put_real(tld_writer *out, double value, unsigned decimals)
{
    out->at = tld_format_real(tld_writer_room(out, TLD_NUMBER_SIZE), value, decimals);
}

void tld_put_repeated(tld_writer *out, char letter, size_t count);

/* For short text off the hot paths: anything past TLD_WRITER_SIZE is cut. */
void tld_putf(tld_writer *out, const char *format, ...) TLD_PRINTF(2, 3);

#endif
