#include "input/codec.h"

#ifdef HAVE_LZMA

#include <lzma.h>

enum {
    /* liblzma counts its own tables as well as the window. */
    MEMORY_LIMIT = (1 << CODEC_WINDOW_LOG) + (1 << 20)
};

static bool xz_open(void *decoder)
{
    return lzma_stream_decoder(decoder, MEMORY_LIMIT, 0) == LZMA_OK;
}

static tld_status xz_decode(void *decoder, struct codec_step *step)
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
        return TLD_OK;
    case LZMA_STREAM_END:
        return TLD_STOP;
    case LZMA_MEM_ERROR:
        return TLD_E_MEMORY;
    case LZMA_MEMLIMIT_ERROR:
        step->cause = CODEC_WINDOW_REFUSAL;
        return TLD_E_FORMAT;
    case LZMA_OPTIONS_ERROR:
        step->cause = "it uses options that liblzma does not support";
        return TLD_E_FORMAT;
    default:
        step->cause = "corrupt data or a wrong checksum";
        return TLD_E_FORMAT;
    }
}

static void xz_close(void *decoder)
{
    lzma_end(decoder);
}

const struct codec xz_codec = {sizeof(lzma_stream), xz_open, xz_decode, xz_close};

#else
const struct codec xz_codec = {0};
#endif
