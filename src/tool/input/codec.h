/* The compression libraries behind one interface. A decoder lasts for one member of a file. */
#ifndef TLD_INPUT_CODEC_H
#define TLD_INPUT_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <tldecode/status.h>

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
    const char *cause; /* of TLD_E_FORMAT, in static storage */
};

/* All zero if the tool was built without the library. */
struct codec {
    size_t decoder_size;
    /* `decoder` is all zero. False without memory. */
    bool (*open)(void *decoder);
    /*
     * Makes no progress only if it needs input and has none. Returns TLD_STOP at the end of the
     * member. Errors: TLD_E_MEMORY; TLD_E_FORMAT.
     */
    tld_status (*decode)(void *decoder, struct codec_step *step);
    void (*close)(void *decoder);
};

extern const struct codec gzip_codec;
extern const struct codec xz_codec;
extern const struct codec zstd_codec;

#endif
