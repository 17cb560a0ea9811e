#include "wire/payload.h"

#include "wire/header.h"
#include "wire/layout.h"

enum {
    SMALLEST_DECLARATION = 20,
    VERSION_ENTRY = 8
};

static const char *text_at(tld_cursor payload, uint32_t offset)
{
    const tld_cursor text = tld_ahead(payload, offset);
    const bool terminated = offset != 0 && memchr(text.at, '\0', tld_remaining(&text));
    return terminated ? (const char *)text.at : NULL;
}

static tld_status decode_versions(tld_cursor in, tld_arena *scratch, tld_metadata *metadata)
{
    const size_t count = tld_read32(&in) >> 16;
    if (in.failed || count > tld_remaining(&in) / VERSION_ENTRY)
        return TLD_MALFORMED;
    tld_packet_version *versions = tld_arena_alloc(scratch, count, sizeof *versions);
    if (!versions)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < count; i++) {
        versions[i].word = tld_read32(&in);
        versions[i].version = tld_read32(&in);
    }
    metadata->versions = versions;
    metadata->version_count = count;
    return TLD_OK;
}

tld_status tld_decode_metadata(tld_cursor in, tld_arena *scratch, tld_metadata *metadata)
{
    const tld_cursor payload = in;
    const char **texts[] = {&metadata->info, &metadata->hardware, &metadata->software,
                            &metadata->process};
    *metadata = (tld_metadata){0};
    (void)tld_read32(&in); /* the magic, by which the packet was framed */
    metadata->version = tld_read32(&in);
    metadata->max_packet = tld_read32(&in);
    metadata->pid = tld_read32(&in);
    for (size_t i = 0; i < TLD_COUNT(texts); i++) {
        const uint32_t offset = tld_read32(&in);
        *texts[i] = text_at(payload, offset);
        if (offset && !*texts[i])
            return TLD_MALFORMED;
    }
    const uint32_t table = tld_read32(&in);
    return table ? decode_versions(tld_ahead(payload, table), scratch, metadata) : TLD_OK;
}

/* Arm NN's length leaves out the count, which costs the directory's last string its last word. */
static const char *read_last_string(tld_cursor *in, tld_arena *scratch)
{
    tld_cursor text = *in;
    const uint32_t size = tld_read32(&text);
    const size_t present = tld_remaining(&text);
    if (text.failed || tld_padded(size) != (uint64_t)present + 4)
        return tld_read_string(in, NULL);
    in->at = in->end;
    return tld_arena_copy(scratch, (const char *)text.at, present);
}

tld_status tld_decode_directory(tld_cursor in, tld_arena *scratch, tld_directory *directory)
{
    directory->stream_version = tld_read8(&in);
    directory->pointer_bytes = tld_read8(&in);
    directory->thread_id_bytes = tld_read8(&in);
    const size_t count = tld_read32(&in);
    if (in.failed || count > tld_remaining(&in) / SMALLEST_DECLARATION ||
        !tld_is_integer_width(directory->pointer_bytes) ||
        !tld_is_integer_width(directory->thread_id_bytes))
        return TLD_MALFORMED;

    tld_declaration *declarations = tld_arena_alloc(scratch, count, sizeof *declarations);
    for (size_t i = 0; declarations && i < count; i++) {
        tld_declaration *declaration = &declarations[i];
        declaration->id = tld_read32(&in);
        declaration->name = tld_read_string(&in, NULL);
        declaration->ui_name = tld_read_string(&in, NULL);
        declaration->arg_types = tld_read_string(&in, NULL);
        declaration->arg_names =
            i + 1 < count ? tld_read_string(&in, NULL) : read_last_string(&in, scratch);
    }
    directory->declarations = declarations;
    directory->declaration_count = count;
    if (scratch->failed)
        return TLD_E_MEMORY;
    return in.failed ? TLD_MALFORMED : TLD_OK;
}

tld_status tld_decode_selection(tld_cursor in, tld_arena *scratch, tld_selection *selection)
{
    if (selection->kind == TLD_PACKET_SELECTION)
        selection->period_us = tld_read32(&in);
    else
        selection->object = tld_read(&in, 8);

    selection->uid_count = tld_remaining(&in) / sizeof(uint16_t);
    uint16_t *uids = tld_arena_alloc(scratch, selection->uid_count, sizeof *uids);
    if (!uids)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < selection->uid_count; i++)
        uids[i] = tld_read16(&in);
    selection->uids = uids;
    return TLD_OK;
}

tld_status tld_decode_sample(tld_cursor in, tld_arena *scratch, tld_sample *sample)
{
    sample->timestamp = tld_read(&in, 8);
    if (sample->kind != TLD_PACKET_SAMPLE)
        sample->object = tld_read(&in, 8);

    sample->value_count = tld_remaining(&in) / TLD_SAMPLE_PAIR;
    tld_counter_value *values = tld_arena_alloc(scratch, sample->value_count, sizeof *values);
    if (!values)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < sample->value_count; i++) {
        values[i].uid = tld_read16(&in);
        values[i].value = tld_read32(&in);
    }
    sample->values = values;
    return TLD_OK;
}
