#include "input/codec.h"

#ifdef HAVE_ZLIB

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#include "base/compiler.h"

enum {
    GZIP_WRAPPER = 16 /* added to the window's bits */
};

static bool gzip_open(void *decoder)
{
    return inflateInit2(decoder, MAX_WBITS + GZIP_WRAPPER) == Z_OK;
}

static tld_status gzip_decode(void *decoder, struct codec_step *step)
{
    z_stream *stream = decoder;
    stream->next_in = step->in;
    stream->avail_in = (uInt)TLD_MIN(step->in_size, UINT_MAX);
    stream->next_out = step->out;
    stream->avail_out = (uInt)TLD_MIN(step->out_size, UINT_MAX);

    const int result = inflate(stream, Z_NO_FLUSH);
    step->consumed = (size_t)(stream->next_in - step->in);
    step->produced = (size_t)(stream->next_out - step->out);
    switch (result) {
    case Z_OK:
    case Z_BUF_ERROR:
        return TLD_OK;
    case Z_STREAM_END:
        return TLD_STOP;
    case Z_MEM_ERROR:
        return TLD_E_MEMORY;
    default:
        step->cause = stream->msg ? stream->msg : zError(result);
        return TLD_E_FORMAT;
    }
}

static void gzip_close(void *decoder)
{
    (void)inflateEnd(decoder);
}

const struct codec gzip_codec = {sizeof(z_stream), gzip_open, gzip_decode, gzip_close};

#else
const struct codec gzip_codec = {0};
#endif
