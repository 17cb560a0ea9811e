/*
 * Writes the counter directory in either layout: each offset is patched once its target is known.
 */
#include <string.h>

#include "wire/emitter.h"
#include "wire/payload.h"

/* An offset still to be filled in: where its word is, and what it counts from. */
struct pointer {
    size_t at;
    size_t base;
};

static size_t here(const tld_encoder *encoder)
{
    return encoder->out.count;
}

static void emit_zeros(tld_encoder *encoder, size_t words)
{
    for (size_t i = 0; i < words && encoder->status == TLD_OK; i++)
        tld_write32(encoder, 0);
}

/* Makes the `index`th word from `pointer` lead to what is written next. */
static void point_here(tld_encoder *encoder, struct pointer pointer, size_t index)
{
    tld_patch32(encoder, pointer.at + index * TLD_TABLE_ENTRY, here(encoder) - pointer.base);
}

/* Ends a record that began at `start` with room for its offsets. */
static struct pointer end_record(tld_encoder *encoder, size_t start, size_t offsets, bool old)
{
    const size_t at = here(encoder);
    emit_zeros(encoder, offsets);
    return (struct pointer){at, old ? here(encoder) : start};
}

static void emit_field(tld_encoder *encoder, struct pointer fields, size_t index, const char *text)
{
    point_here(encoder, fields, index);
    tld_write_text(encoder, text);
}

static void emit_named(tld_encoder *encoder, uint16_t uid, uint16_t count, const char *name,
                       bool old)
{
    const size_t start = here(encoder);
    tld_write_halves(encoder, uid, count);
    emit_field(encoder, end_record(encoder, start, 1, old), 0, name);
}

static void emit_counter(tld_encoder *encoder, const tld_counter *counter, bool old)
{
    const size_t start = here(encoder);
    uint64_t multiplier;
    memcpy(&multiplier, &counter->multiplier, sizeof multiplier);
    tld_write_halves(encoder, counter->max_uid, counter->uid);
    tld_write_halves(encoder, counter->device, counter->counter_set);
    tld_write_halves(encoder, counter->counter_class, counter->interpolation);
    tld_write_integer(encoder, multiplier, 8);

    const struct pointer fields = end_record(encoder, start, 3, old);
    emit_field(encoder, fields, 0, counter->name);
    emit_field(encoder, fields, 1, counter->description);
    if (counter->units)
        emit_field(encoder, fields, 2, counter->units);
}

static void emit_category(tld_encoder *encoder, const tld_category *category, bool old)
{
    const size_t start = here(encoder);
    emit_zeros(encoder, old);
    tld_write_halves(encoder, category->counter_count, 0);
    const struct pointer fields = end_record(encoder, start, 2, old);

    const struct pointer table = {here(encoder), here(encoder)};
    point_here(encoder, fields, 0);
    emit_zeros(encoder, category->counter_count);
    emit_field(encoder, fields, 1, category->name);
    for (size_t i = 0; i < category->counter_count && encoder->status == TLD_OK; i++) {
        point_here(encoder, table, i);
        emit_counter(encoder, &category->counters[i], old);
    }
}

enum {
    DEVICES,
    SETS,
    CATEGORIES,
    TABLES
};

/* Writes the head and the three tables, still empty. */
static void emit_tables(tld_encoder *encoder, const tld_counter_directory *directory,
                        struct pointer tables[TABLES])
{
    const size_t counts[TABLES] = {directory->device_count, directory->set_count,
                                   directory->category_count};
    size_t offset = directory->old_layout ? 0 : TLD_COUNTER_HEAD;
    for (size_t i = 0; i < TABLES; i++) {
        tld_write_halves(encoder, counts[i], 0);
        tld_write32(encoder, offset);
        offset += counts[i] * TLD_TABLE_ENTRY;
    }
    for (size_t i = 0; i < TABLES; i++) {
        tables[i].at = here(encoder);
        emit_zeros(encoder, counts[i]);
    }
    for (size_t i = 0; i < TABLES; i++)
        tables[i].base = directory->old_layout ? here(encoder) : tables[i].at;
}

tld_status tld_encode_counter_directory(tld_encoder *encoder,
                                        const tld_counter_directory *directory)
{
    const bool old = directory->old_layout;
    const size_t start = tld_begin_packet(encoder, tld_packet_word(TLD_PACKET_COUNTER_DIRECTORY));
    struct pointer tables[TABLES];
    emit_tables(encoder, directory, tables);

    for (size_t i = 0; i < directory->device_count && encoder->status == TLD_OK; i++) {
        const tld_device *device = &directory->devices[i];
        point_here(encoder, tables[DEVICES], i);
        emit_named(encoder, device->uid, device->cores, device->name, old);
    }
    for (size_t i = 0; i < directory->set_count && encoder->status == TLD_OK; i++) {
        const tld_counter_set *set = &directory->sets[i];
        point_here(encoder, tables[SETS], i);
        emit_named(encoder, set->uid, set->count, set->name, old);
    }
    for (size_t i = 0; i < directory->category_count && encoder->status == TLD_OK; i++) {
        point_here(encoder, tables[CATEGORIES], i);
        emit_category(encoder, &directory->categories[i], old);
    }
    return tld_end_packet(encoder, start);
}
