#include "input/codec.h"

#ifdef HAVE_ZSTD

#include <zstd.h>
#include <zstd_errors.h>

#include "base/compiler.h"

enum {
    BLOCK_HEADER = 3
};

struct frame {
    ZSTD_DCtx *context;
    size_t wanted; /* by libzstd: the rest of this block, and the header of the next */
};

static bool zstd_open(void *decoder)
{
    struct frame *frame = decoder;
    frame->context = ZSTD_createDCtx();
    if (frame->context)
        (void)ZSTD_DCtx_setParameter(frame->context, ZSTD_d_windowLogMax, CODEC_WINDOW_LOG);
    return frame->context != NULL;
}

static tld_status failure(size_t result, struct codec_step *step)
{
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation)
        return TLD_E_MEMORY;
    step->cause = code == ZSTD_error_frameParameter_windowTooLarge ? CODEC_WINDOW_REFUSAL
                                                                   : ZSTD_getErrorName(result);
    return TLD_E_FORMAT;
}

static tld_status zstd_decode(void *decoder, struct codec_step *step)
{
    struct frame *frame = decoder;
    /* A call that fails does not say what it wrote first, so none may reach past a block's end. */
    const size_t portion = frame->wanted > BLOCK_HEADER ? frame->wanted - BLOCK_HEADER : 1;
    ZSTD_inBuffer in = {.src = step->in, .size = TLD_MIN(step->in_size, portion)};
    ZSTD_outBuffer out = {.dst = step->out, .size = step->out_size};

    const size_t result = ZSTD_decompressStream(frame->context, &out, &in);
    if (ZSTD_isError(result))
        return failure(result, step);
    frame->wanted = result;
    step->consumed = in.pos;
    step->produced = out.pos;
    return result == 0 ? TLD_STOP : TLD_OK;
}

static void zstd_close(void *decoder)
{
    (void)ZSTD_freeDCtx(((struct frame *)decoder)->context);
}

const struct codec zstd_codec = {sizeof(struct frame), zstd_open, zstd_decode, zstd_close};

#else
const struct codec zstd_codec = {0};
#endif
