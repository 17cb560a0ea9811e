#include "input/compressed.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/codec.h"

enum {
    BUFFER_SIZE = 64 << 10,
    COMPRESSION_MAGIC = 6
};

struct compression {
    const char *name;
    bool (*starts)(const uint8_t *head, size_t size);
    size_t padding; /* zeros may follow a member in groups of this many, if it is not 0 */
    const struct codec *codec;
};

struct unpacker {
    struct source source;
    const struct compression *compression;
    struct source *packed;
    void *decoder;   /* NULL between members */
    uint64_t offset; /* of `next` in `packed` */
    const uint8_t *next;
    size_t available;
    uint8_t buffer[BUFFER_SIZE];
};

static bool has_prefix(const uint8_t *head, size_t size, const char *prefix, size_t length)
{
    return size >= length && memcmp(head, prefix, length) == 0;
}

static bool starts_gzip(const uint8_t *head, size_t size)
{
    return has_prefix(head, size, "\x1f\x8b\x08", 3);
}

static bool starts_xz(const uint8_t *head, size_t size)
{
    return has_prefix(head, size, "\3757zXZ\0", 6);
}

/* A skippable frame, such as pzstd puts first, has any of sixteen magic numbers. */
static bool starts_zstd(const uint8_t *head, size_t size)
{
    return has_prefix(head, size, "\x28\xb5\x2f\xfd", 4) ||
           (size > 0 && head[0] >> 4 == 5 && has_prefix(head + 1, size - 1, "\x2a\x4d\x18", 3));
}

static const struct compression compressions[] = {
    {"gzip", starts_gzip, 0, &gzip_codec},
    {"xz", starts_xz, 4, &xz_codec},
    {"zstd", starts_zstd, 0, &zstd_codec},
};

static const struct compression *compression_of(const uint8_t *head, size_t size)
{
    for (size_t i = 0; i < TLD_COUNT(compressions); i++)
        if (compressions[i].starts(head, size))
            return &compressions[i];
    return NULL;
}

/* Waits until `size` bytes are available, or returns false at the end of the input. */
static bool await(struct unpacker *unpacker, size_t size)
{
    while (unpacker->available < size) {
        unpacker->next = memmove(unpacker->buffer, unpacker->next, unpacker->available);
        const size_t count = source_read(unpacker->packed, unpacker->buffer + unpacker->available,
                                         BUFFER_SIZE - unpacker->available);
        if (count == 0)
            return false;
        unpacker->available += count;
    }
    return true;
}

static void consume(struct unpacker *unpacker, size_t size)
{
    unpacker->next += size;
    unpacker->available -= size;
    unpacker->offset += size;
}

static void skip_padding(struct unpacker *unpacker)
{
    static const uint8_t zeros[COMPRESSION_MAGIC];
    const size_t size = unpacker->compression->padding;
    while (size > 0 && await(unpacker, size) && memcmp(unpacker->next, zeros, size) == 0)
        consume(unpacker, size);
}

/* Returns false if there is no other member, with the source's status saying why. */
static bool open_member(struct unpacker *unpacker)
{
    const struct compression *compression = unpacker->compression;
    skip_padding(unpacker);
    if (!await(unpacker, COMPRESSION_MAGIC) && unpacker->available == 0)
        return false;
    if (!compression->starts(unpacker->next, unpacker->available)) {
        source_fail(&unpacker->source, "garbage follows the %s data at compressed offset %" PRIu64,
                    compression->name, unpacker->offset);
        return false;
    }
    unpacker->decoder = compression->codec->open();
    if (!unpacker->decoder)
        unpacker->source.status = TLD_E_MEMORY;
    return unpacker->decoder != NULL;
}

static void close_member(struct unpacker *unpacker)
{
    if (unpacker->decoder)
        unpacker->compression->codec->close(unpacker->decoder);
    unpacker->decoder = NULL;
}

/* Waits for input only once the decoder has nothing left to give, which keeps a pipe live. */
static size_t decode(struct unpacker *unpacker, void *buffer, size_t size)
{
    const struct compression *compression = unpacker->compression;
    struct codec_step step = {unpacker->next, unpacker->available, buffer, size};
    const enum codec_result result = compression->codec->decode(unpacker->decoder, &step);

    consume(unpacker, step.consumed);
    switch (result) {
    case CODEC_MORE:
        if (step.produced == 0 && !await(unpacker, 1))
            source_fail(&unpacker->source, "the %s data is cut short at compressed offset %" PRIu64,
                        compression->name, unpacker->offset);
        break;
    case CODEC_END:
        close_member(unpacker);
        break;
    case CODEC_FAILED:
        source_fail(&unpacker->source,
                    "the %s data cannot be read past compressed offset %" PRIu64 ": %s",
                    compression->name, unpacker->offset, step.cause);
        break;
    case CODEC_NO_MEMORY:
        unpacker->source.status = TLD_E_MEMORY;
        break;
    }
    return step.produced;
}

static size_t unpacker_pull(struct source *source, void *buffer, size_t size)
{
    struct unpacker *unpacker = (struct unpacker *)source;
    size_t count = 0;
    while (count == 0 && source->status == TLD_OK && (unpacker->decoder || open_member(unpacker)))
        count = decode(unpacker, buffer, size);
    return count;
}

static void unpacker_close(struct source *source)
{
    close_member((struct unpacker *)source);
    free(source);
}

static struct source *new_unpacker(const struct compression *compression, struct source *packed)
{
    struct unpacker *unpacker = calloc(1, sizeof *unpacker);
    if (!unpacker)
        return NULL;
    unpacker->source.pull = unpacker_pull;
    unpacker->source.close = unpacker_close;
    unpacker->compression = compression;
    unpacker->packed = packed;
    unpacker->next = unpacker->buffer;
    return &unpacker->source;
}

tld_status unpack(struct unpacking *unpacking, struct source *source,
                  const tld_problem_sink *problems)
{
    for (*unpacking = (struct unpacking){{source}};;
         unpacking->layers[++unpacking->depth] = source) {
        const size_t size = source_peek(source, COMPRESSION_MAGIC);
        const struct compression *compression = compression_of(source->peeked.at, size);
        if (!compression)
            return TLD_OK;
        if (unpacking->depth == MOST_COMPRESSIONS)
            return refuse_input(problems, TLD_RULE_LIMIT, "is compressed more than %d times over",
                                MOST_COMPRESSIONS);
        if (!compression->codec->open)
            return refuse_input(problems, TLD_RULE_BAD_CONTAINER,
                                "this tldecode was built without %s; unpack the file first",
                                compression->name);
        if (!(source = new_unpacker(compression, source)))
            return TLD_E_MEMORY;
    }
}

tld_status unpack_finish(struct unpacking *unpacking, const tld_problem_sink *problems)
{
    /* The outermost failure is the cause of any inside it. */
    size_t failed = 0;
    while (failed < unpacking->depth && unpacking->layers[failed]->status == TLD_OK)
        failed++;
    const struct source *layer = unpacking->layers[failed];
    const tld_status status =
        layer->status == TLD_E_FORMAT
            ? tld_report(problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET, "%s", layer->cause)
            : layer->status;
    for (; unpacking->depth > 0; unpacking->depth--)
        source_close(unpacking->layers[unpacking->depth]);
    return status;
}
