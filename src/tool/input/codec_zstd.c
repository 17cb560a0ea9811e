#include "input/codec.h"

#ifdef HAVE_ZSTD

#include <stdlib.h>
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

static void zstd_close(void *decoder)
{
    struct frame *frame = decoder;
    (void)ZSTD_freeDCtx(frame->context);
    free(frame);
}

static void *zstd_open(void)
{
    struct frame *frame = calloc(1, sizeof *frame);
    if (!frame)
        return NULL;
    frame->context = ZSTD_createDCtx();
    if (!frame->context) {
        zstd_close(frame);
        return NULL;
    }
    (void)ZSTD_DCtx_setParameter(frame->context, ZSTD_d_windowLogMax, CODEC_WINDOW_LOG);
    return frame;
}

static enum codec_result failure(size_t result, struct codec_step *step)
{
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation)
        return CODEC_NO_MEMORY;
    step->cause = code == ZSTD_error_frameParameter_windowTooLarge ? CODEC_WINDOW_REFUSAL
                                                                   : ZSTD_getErrorName(result);
    return CODEC_FAILED;
}

static enum codec_result zstd_decode(void *decoder, struct codec_step *step)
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
    return result == 0 ? CODEC_END : CODEC_MORE;
}

const struct codec zstd_codec = {zstd_open, zstd_decode, zstd_close};

#else
const struct codec zstd_codec = {0};
#endif
