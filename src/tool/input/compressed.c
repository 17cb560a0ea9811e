#include "input/compressed.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/codec.h"
#include "wire/cursor.h"

enum {
    BUFFER_SIZE = 64 << 10,
    COMPRESSION_MAGIC = 6
};

static const struct compression {
    const char *name;
    const struct codec *codec;
    size_t padding; /* zeros may follow a member in groups of this many, if it is not 0 */
    size_t magic_size;
    uint8_t magic[COMPRESSION_MAGIC];
    uint8_t free_bits; /* of the magic's first byte, which may have any value */
} compressions[] = {
    {"gzip", &gzip_codec, 1, 3, {0x1F, 0x8B, 0x08}},
    {"xz", &xz_codec, 4, 6, {0xFD, '7', 'z', 'X', 'Z', 0}},
    {"zstd", &zstd_codec, 0, 4, {0x28, 0xB5, 0x2F, 0xFD}},
    /* A skippable frame, such as pzstd puts first. */
    {"zstd", &zstd_codec, 0, 4, {0x50, 0x2A, 0x4D, 0x18}, 0x0F},
};

struct unpacker {
    struct source source;
    const struct compression *compression;
    struct source *packed;
    bool in_member;  /* so that `decoder` is open */
    uint64_t offset; /* of `next` in `packed` */
    const uint8_t *next;
    size_t available;
    uint8_t buffer[BUFFER_SIZE];
    max_align_t decoder[];
};

static const struct compression *compression_of(const uint8_t *head, size_t size)
{
    for (size_t i = 0; i < TLD_COUNT(compressions); i++) {
        const struct compression *each = &compressions[i];
        if (size >= each->magic_size && (head[0] & ~each->free_bits) == each->magic[0] &&
            memcmp(head + 1, each->magic + 1, each->magic_size - 1) == 0)
            return each;
    }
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
        consume(unpacker, tld_fill_size(unpacker->next, unpacker->available) / size * size);
}

/* Returns false if there is no other member, with the source's status saying why. */
static bool open_member(struct unpacker *unpacker)
{
    const struct compression *compression = unpacker->compression;
    skip_padding(unpacker);
    if (!await(unpacker, COMPRESSION_MAGIC) && unpacker->available == 0)
        return false;
    const struct compression *found = compression_of(unpacker->next, unpacker->available);
    if (!found || found->codec != compression->codec) {
        source_fail(&unpacker->source, "garbage follows the %s data at compressed offset %" PRIu64,
                    compression->name, unpacker->offset);
        return false;
    }
    memset(unpacker->decoder, 0, compression->codec->decoder_size);
    unpacker->in_member = compression->codec->open(unpacker->decoder);
    if (!unpacker->in_member)
        unpacker->source.status = TLD_E_MEMORY;
    return unpacker->in_member;
}

static void close_member(struct unpacker *unpacker)
{
    if (unpacker->in_member)
        unpacker->compression->codec->close(unpacker->decoder);
    unpacker->in_member = false;
}

/* Waits for input only once the decoder has nothing left to give, which keeps a pipe live. */
static size_t decode(struct unpacker *unpacker, void *buffer, size_t size)
{
    const struct compression *compression = unpacker->compression;
    struct codec_step step = {unpacker->next, unpacker->available, buffer, size};
    const tld_status status = compression->codec->decode(unpacker->decoder, &step);

    consume(unpacker, step.consumed);
    if (status == TLD_STOP)
        close_member(unpacker);
    else if (status == TLD_E_FORMAT)
        source_fail(&unpacker->source,
                    "the %s data cannot be read past compressed offset %" PRIu64 ": %s",
                    compression->name, unpacker->offset, step.cause);
    else if (status != TLD_OK)
        unpacker->source.status = status;
    else if (step.produced == 0 && !await(unpacker, 1))
        source_fail(&unpacker->source, "the %s data is cut short at compressed offset %" PRIu64,
                    compression->name, unpacker->offset);
    return step.produced;
}

static size_t unpacker_pull(struct source *source, void *buffer, size_t size)
{
    struct unpacker *unpacker = (struct unpacker *)source;
    size_t count = 0;
    while (count == 0 && source->status == TLD_OK && (unpacker->in_member || open_member(unpacker)))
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
    struct unpacker *unpacker = calloc(1, sizeof *unpacker + compression->codec->decoder_size);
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
