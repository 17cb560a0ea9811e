/* The compression libraries behind one interface. A decoder lasts for one member of a file. */
#ifndef TLD_INPUT_CODEC_H
#define TLD_INPUT_CODEC_H

#include <stddef.h>
#include <stdint.h>

/* A header says how much history its decoder must keep, so it cannot be left to ask for any. */
enum {
    CODEC_WINDOW_LOG = 27
};
#define CODEC_WINDOW_REFUSAL "it needs a window of over 128 MiB, which is the limit"

/* What a step may read and write, and what it did. */
struct codec_step {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;

    size_t consumed;
    size_t produced;   /* good bytes, whatever the result */
    const char *cause; /* of CODEC_FAILED, in static storage */
};

enum codec_result {
    CODEC_MORE,
    CODEC_END,
    CODEC_FAILED,
    CODEC_NO_MEMORY
};

/* All NULL if the tool was built without the library. */
struct codec {
    /* Returns NULL without memory. */
    void *(*open)(void);
    /* Makes no progress only if it needs input and has none. */
    enum codec_result (*decode)(void *decoder, struct codec_step *step);
    void (*close)(void *decoder);
};

extern const struct codec gzip_codec;
extern const struct codec xz_codec;
extern const struct codec zstd_codec;

#endif
