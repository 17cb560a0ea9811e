/* The encoder's life, and every packet but messages and the counter directory. */
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "wire/emitter.h"

tld_encoder *tld_encoder_new(unsigned flags)
{
    tld_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder)
        return NULL;
    encoder->big_endian = flags & TLD_ENCODE_BIG_ENDIAN;
    encoder->numbered = flags & TLD_ENCODE_SEQUENCE;
    if (TLD_RESERVE(encoder->out, TLD_USUAL_PACKET) &&
        tld_encoder_use_directory(encoder, tld_standard_directory()) == TLD_OK)
        return encoder;
    tld_encoder_free(encoder);
    return NULL;
}

void tld_encoder_free(tld_encoder *encoder)
{
    if (!encoder)
        return;
    tld_layout_free(&encoder->layout);
    free(encoder->out.at);
    free(encoder);
}

const uint8_t *tld_encoder_take(tld_encoder *encoder, size_t *size)
{
    tld_encoder_end_packet(encoder);
    *size = encoder->out.count;
    encoder->out.count = 0;
    return encoder->out.at;
}

static bool is_complete(const tld_directory *directory)
{
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_declaration *each = &directory->declarations[i];
        if (!each->name || !each->ui_name || !each->arg_types || !each->arg_names)
            return false;
    }
    return tld_is_integer_width(directory->pointer_bytes) &&
           tld_is_integer_width(directory->thread_id_bytes);
}

tld_status tld_encoder_use_directory(tld_encoder *encoder, const tld_directory *directory)
{
    if (!is_complete(directory))
        return TLD_E_INVALID;
    tld_layout layout = {0};
    const tld_status status = tld_layout_add(&layout, directory);
    tld_layout_free(status == TLD_OK ? &encoder->layout : &layout);
    TLD_TRY(status);

    encoder->layout = layout;
    memset(encoder->known, 0, sizeof encoder->known);
    for (size_t i = 0; i < layout.plans.count; i++)
        if (layout.plans.at[i].kind != TLD_MESSAGE_OTHER)
            encoder->known[layout.plans.at[i].kind] = (uint32_t)i + 1;
    return TLD_OK;
}

static size_t begin(tld_encoder *encoder, tld_packet_kind kind)
{
    return tld_begin_packet(encoder, tld_packet_word(kind));
}

tld_status tld_encode_directory(tld_encoder *encoder, const tld_directory *directory)
{
    const size_t start = begin(encoder, TLD_PACKET_DIRECTORY);
    const uint8_t head[] = {directory->stream_version, directory->pointer_bytes,
                            directory->thread_id_bytes};
    tld_write_bytes(encoder, head, sizeof head);
    tld_write32(encoder, directory->declaration_count);
    for (size_t i = 0; i < directory->declaration_count; i++) {
        const tld_declaration *declaration = &directory->declarations[i];
        tld_write32(encoder, declaration->id);
        tld_write_text(encoder, declaration->name);
        tld_write_text(encoder, declaration->ui_name);
        tld_write_text(encoder, declaration->arg_types);
        tld_write_text(encoder, declaration->arg_names);
    }
    TLD_TRY(tld_end_packet(encoder, start));
    tld_encoder_fail(encoder, tld_encoder_use_directory(encoder, directory));
    return tld_settle(encoder, start);
}

tld_status tld_encode_metadata(tld_encoder *encoder, const tld_metadata *metadata)
{
    const char *texts[] = {metadata->info, metadata->hardware, metadata->software,
                           metadata->process};
    const size_t start = begin(encoder, TLD_PACKET_METADATA);
    tld_write32(encoder, TLD_MAGIC);
    tld_write32(encoder, metadata->version);
    tld_write32(encoder, metadata->max_packet);
    tld_write32(encoder, metadata->pid);

    size_t offset = TLD_METADATA_HEAD;
    for (size_t i = 0; i < TLD_COUNT(texts); i++) {
        tld_write32(encoder, texts[i] ? offset : 0);
        offset += texts[i] ? strlen(texts[i]) + 1 : 0;
    }
    tld_write32(encoder, offset);
    tld_write32(encoder, 0);
    for (size_t i = 0; i < TLD_COUNT(texts); i++)
        if (texts[i])
            tld_write_bytes(encoder, texts[i], strlen(texts[i]) + 1);

    tld_write_halves(encoder, metadata->version_count, 0);
    for (size_t i = 0; i < metadata->version_count && encoder->status == TLD_OK; i++) {
        tld_write32(encoder, metadata->versions[i].word);
        tld_write32(encoder, metadata->versions[i].version);
    }
    return tld_end_packet(encoder, start);
}

tld_status tld_encode_selection(tld_encoder *encoder, const tld_selection *selection)
{
    const bool periodic = selection->kind == TLD_PACKET_SELECTION;
    if (!periodic && selection->kind != TLD_PACKET_JOB_SELECTION)
        return TLD_E_INVALID;
    const uint64_t head = periodic ? selection->period_us : selection->object;
    const size_t start = begin(encoder, selection->kind);
    if (head != 0 || selection->uid_count > 0)
        tld_write_integer(encoder, head, periodic ? 4 : 8);
    for (size_t i = 0; i < selection->uid_count; i++)
        tld_write_integer(encoder, selection->uids[i], 2);
    return tld_end_packet(encoder, start);
}

tld_status tld_encode_sample(tld_encoder *encoder, const tld_sample *sample)
{
    if (sample->kind < TLD_PACKET_SAMPLE || sample->kind > TLD_PACKET_SAMPLE_AFTER_JOB)
        return TLD_E_INVALID;
    const size_t start = begin(encoder, sample->kind);
    tld_write_integer(encoder, sample->timestamp, 8);
    if (sample->kind != TLD_PACKET_SAMPLE)
        tld_write_integer(encoder, sample->object, 8);
    for (size_t i = 0; i < sample->value_count; i++) {
        tld_write_integer(encoder, sample->values[i].uid, 2);
        tld_write32(encoder, sample->values[i].value);
    }
    return tld_end_packet(encoder, start);
}

tld_status tld_encode_command(tld_encoder *encoder, tld_packet_kind kind)
{
    return tld_is_command(kind) ? tld_end_packet(encoder, begin(encoder, kind)) : TLD_E_INVALID;
}

tld_status tld_encode_packet(tld_encoder *encoder, uint32_t word, const void *payload, size_t size)
{
    const size_t start = tld_begin_packet(encoder, word);
    tld_write_bytes(encoder, payload, size);
    return tld_end_packet(encoder, start);
}
