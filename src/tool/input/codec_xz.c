#include "input/codec.h"

#ifdef HAVE_LZMA

#include <lzma.h>
#include <stdlib.h>

enum {
    /* liblzma counts its own tables as well as the window. */
    MEMORY_LIMIT = (1 << CODEC_WINDOW_LOG) + (1 << 20)
};

static void *xz_open(void)
{
    lzma_stream *stream = calloc(1, sizeof *stream);
    if (stream && lzma_stream_decoder(stream, MEMORY_LIMIT, 0) != LZMA_OK) {
        free(stream);
        return NULL;
    }
    return stream;
}

static const char *cause_of(lzma_ret result)
{
    switch (result) {
    case LZMA_MEMLIMIT_ERROR:
        return CODEC_WINDOW_REFUSAL;
    case LZMA_OPTIONS_ERROR:
        return "it uses options that liblzma does not support";
    default:
        return "corrupt data or a wrong checksum";
    }
}

static enum codec_result xz_decode(void *decoder, struct codec_step *step)
{
    lzma_stream *stream = decoder;
    stream->next_in = step->in;
    stream->avail_in = step->in_size;
    stream->next_out = step->out;
    stream->avail_out = step->out_size;

    const lzma_ret result = lzma_code(stream, LZMA_RUN);
    step->consumed = step->in_size - stream->avail_in;
    step->produced = step->out_size - stream->avail_out;
    switch (result) {
    case LZMA_OK:
    case LZMA_BUF_ERROR:
        return CODEC_MORE;
    case LZMA_STREAM_END:
        return CODEC_END;
    case LZMA_MEM_ERROR:
        return CODEC_NO_MEMORY;
    default:
        step->cause = cause_of(result);
        return CODEC_FAILED;
    }
}

static void xz_close(void *decoder)
{
    lzma_end(decoder);
    free(decoder);
}

const struct codec xz_codec = {xz_open, xz_decode, xz_close};

#else
const struct codec xz_codec = {0};
#endif
