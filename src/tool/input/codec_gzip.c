#include "input/codec.h"

#ifdef HAVE_ZLIB

#define ZLIB_CONST
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/compiler.h"

enum {
    GZIP_WRAPPER = 16 /* added to the window's bits */
};

static void *gzip_open(void)
{
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && inflateInit2(stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK) {
        free(stream);
        return NULL;
    }
    return stream;
}

static enum codec_result gzip_decode(void *decoder, struct codec_step *step)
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
        return CODEC_MORE;
    case Z_STREAM_END:
        return CODEC_END;
    case Z_MEM_ERROR:
        return CODEC_NO_MEMORY;
    default:
        step->cause = stream->msg ? stream->msg : zError(result);
        return CODEC_FAILED;
    }
}

static void gzip_close(void *decoder)
{
    (void)inflateEnd(decoder);
    free(decoder);
}

const struct codec gzip_codec = {gzip_open, gzip_decode, gzip_close};

#else
const struct codec gzip_codec = {0};
#endif
