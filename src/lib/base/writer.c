#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>

void tld_writer_init(tld_writer *out, tld_write_fn *write, void *user)
{
    out->at = out->buffer;
    out->write = write;
    out->user = user;
    out->status = TLD_OK;
}

tld_status tld_writer_flush(tld_writer *out)
{
    if (out->status == TLD_OK && out->at != out->buffer)
        out->status = out->write(out->user, out->buffer, (size_t)(out->at - out->buffer));
    out->at = out->buffer;
    return out->status;
}

void tld_put_overflowing(tld_writer *out, const char *text, size_t size)
{
    if (tld_writer_flush(out) != TLD_OK)
        return;
    if (size > TLD_WRITER_SIZE) {
        out->status = out->write(out->user, text, size);
        return;
    }
    memcpy(out->at, text, size);
    out->at += size;
}

void tld_put_repeated(tld_writer *out, char letter, size_t count)
{
    while (count > 0) {
        const size_t run = TLD_MIN(count, TLD_WRITER_SIZE);
        out->at = (char *)memset(tld_writer_room(out, run), letter, run) + run;
        count -= run;
    }
}

void tld_putf(tld_writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int needed = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (needed < 0)
        return;

    const size_t size = TLD_MIN((size_t)needed + 1, TLD_WRITER_SIZE);
    va_start(arguments, format);
    (void)vsnprintf(tld_writer_room(out, size), size, format, arguments);
    va_end(arguments);
    out->at += size - 1;
}
