#include "export/dump_fields.h"

#include <stdlib.h>

#include "wire/header.h"
#include "wire/hooks.h"
#include "wire/payload.h"

/* Reads on through some bytes, and notes each field that it passes. */
struct walk {
    struct fields *fields;
    tld_cursor in;
};

static void add(struct fields *fields, const uint8_t *bytes, size_t size, tld_argument value)
{
    if (bytes && size > 0 && fields->list.count < MOST_FIELDS)
        fields->failed |= !TLD_APPEND(fields->list, (struct field){bytes, size, value});
}

static struct walk ahead(struct walk walk, uint64_t offset)
{
    return (struct walk){walk.fields, tld_ahead(walk.in, offset)};
}

static uint64_t typed(struct walk *walk, const char *name, unsigned width, char type)
{
    const uint8_t *bytes = walk->in.at;
    const uint64_t value = tld_read(&walk->in, width);
    if (!walk->in.failed)
        add(walk->fields, bytes, width, (tld_argument){name, value, .type = type});
    return value;
}

static uint64_t number(struct walk *walk, const char *name, unsigned width)
{
    return typed(walk, name, width, 'L');
}

/* A word that is two fields, of which the lower has `lower_size` bytes. Returns the upper. */
static uint32_t split(struct walk *walk, const char *upper, const char *lower, unsigned lower_size)
{
    const uint8_t *bytes = walk->in.at;
    const uint32_t word = tld_read32(&walk->in);
    const unsigned upper_size = 4 - lower_size;
    const unsigned shift = 8 * lower_size;
    if (walk->in.failed)
        return 0;
    add(walk->fields, bytes + (walk->in.big_endian ? 0 : lower_size), upper_size,
        (tld_argument){upper, word >> shift, .type = 'L'});
    add(walk->fields, bytes + (walk->in.big_endian ? upper_size : 0), lower_size,
        (tld_argument){lower, word & ((1U << shift) - 1), .type = 'L'});
    return word >> shift;
}

static uint32_t halves(struct walk *walk, const char *upper, const char *lower)
{
    return split(walk, upper, lower, 2);
}

/* Its padding goes with the text. The directory's last string can lack its last word. */
static void string(struct walk *walk, const char *name)
{
    const uint64_t size = number(walk, "length", 4);
    const size_t present = (size_t)TLD_MIN(tld_padded(size), tld_remaining(&walk->in));
    const uint8_t *bytes = tld_take(&walk->in, present);
    const size_t length = (size_t)TLD_MIN(size - (size > 0), present);
    add(walk->fields, bytes, present,
        (tld_argument){name, .text = (const char *)bytes, .length = length, .type = 's'});
}

static void c_string(struct walk walk, const char *name)
{
    const char *text = (const char *)walk.in.at;
    const size_t length = strnlen(text, tld_remaining(&walk.in));
    add(walk.fields, tld_take(&walk.in, length + 1), length + 1,
        (tld_argument){name, .text = text, .length = length, .type = 's'});
}

static void walk_versions(struct walk walk)
{
    for (uint32_t left = halves(&walk, "count", "reserved"); left > 0; left--) {
        typed(&walk, "word", 4, FIELD_WORD);
        typed(&walk, "version", 4, FIELD_WORD);
    }
}

static void walk_metadata(struct walk walk)
{
    static const char *const texts[][2] = {{"info_offset", "info"},
                                           {"hardware_offset", "hardware"},
                                           {"software_offset", "software"},
                                           {"process_offset", "process"}};
    const struct walk payload = walk;
    typed(&walk, "magic", 4, FIELD_WORD);
    typed(&walk, "version", 4, FIELD_WORD);
    number(&walk, "max_packet", 4);
    number(&walk, "pid", 4);
    for (size_t i = 0; i < TLD_COUNT(texts); i++) {
        const uint64_t offset = number(&walk, texts[i][0], 4);
        if (offset)
            c_string(ahead(payload, offset), texts[i][1]);
    }
    const uint64_t table = number(&walk, "versions_offset", 4);
    number(&walk, "reserved", 4);
    if (table)
        walk_versions(ahead(payload, table));
}

static void walk_directory(struct walk walk)
{
    number(&walk, "stream_version", 1);
    number(&walk, "pointer_bytes", 1);
    number(&walk, "thread_id_bytes", 1);
    for (uint64_t left = number(&walk, "count", 4); left > 0; left--) {
        number(&walk, "decl_id", 4);
        string(&walk, "decl_name");
        string(&walk, "ui_name");
        string(&walk, "arg_types");
        string(&walk, "arg_names");
    }
}

/* A record of the counter directory: see wire/counter_directory.c for the two layouts. */
struct record {
    struct walk words;
    struct walk base; /* what its offsets count from */
    bool old;
};

static struct record next_record(struct walk *table, struct walk base, size_t size, bool old)
{
    const struct walk words = ahead(base, number(table, "record_offset", 4));
    return (struct record){words, old ? ahead(words, size) : words, old};
}

static void string_at(const struct record *record, uint64_t offset, const char *name)
{
    struct walk text = ahead(record->base, offset);
    string(&text, name);
}

static void walk_named(struct record record, const char *second)
{
    halves(&record.words, "uid", second);
    string_at(&record, number(&record.words, "name_offset", 4), "name");
}

static void walk_counter(struct record record)
{
    halves(&record.words, "max_uid", "uid");
    halves(&record.words, "device", "counter_set");
    halves(&record.words, "class", "interpolation");
    typed(&record.words, "multiplier", 8, FIELD_DOUBLE);
    string_at(&record, number(&record.words, "name_offset", 4), "name");
    string_at(&record, number(&record.words, "description_offset", 4), "description");
    const uint64_t units = number(&record.words, "units_offset", 4);
    if (units)
        string_at(&record, units, "units");
}

static void walk_category(struct record record)
{
    if (record.old)
        halves(&record.words, "device", "counter_set");
    uint32_t left = halves(&record.words, "counters", "reserved");
    const struct walk base = ahead(record.base, number(&record.words, "counters_offset", 4));
    string_at(&record, number(&record.words, "name_offset", 4), "category");
    for (struct walk table = base; left > 0; left--)
        walk_counter(next_record(&table, base, TLD_COUNTER_RECORD, record.old));
}

static void walk_counter_directory(struct walk walk)
{
    enum {
        DEVICES,
        SETS,
        CATEGORIES,
        TABLES
    };
    static const char *const names[TABLES][2] = {{"devices", "devices_offset"},
                                                 {"counter_sets", "counter_sets_offset"},
                                                 {"categories", "categories_offset"}};
    const struct walk payload = walk;
    uint64_t counts[TABLES];
    uint64_t offsets[TABLES];
    for (size_t i = 0; i < TABLES; i++) {
        counts[i] = halves(&walk, names[i][0], "reserved");
        offsets[i] = number(&walk, names[i][1], 4);
    }
    const bool old = offsets[DEVICES] == 0;
    const size_t category_size = old ? TLD_OLD_CATEGORY_RECORD : TLD_CATEGORY_RECORD;
    const uint64_t entries = counts[DEVICES] + counts[SETS] + counts[CATEGORIES];
    for (size_t i = 0; i < TABLES; i++) {
        struct walk table = ahead(old ? walk : payload, offsets[i]);
        const struct walk base = old ? ahead(walk, entries * TLD_TABLE_ENTRY) : table;
        for (uint64_t left = counts[i]; left > 0; left--)
            if (i == CATEGORIES)
                walk_category(next_record(&table, base, category_size, old));
            else
                walk_named(next_record(&table, base, TLD_NAMED_RECORD, old),
                           i == DEVICES ? "cores" : "count");
    }
}

static void walk_selection(struct walk walk, tld_packet_kind kind)
{
    if (kind == TLD_PACKET_SELECTION)
        number(&walk, "period_us", 4);
    else
        typed(&walk, "object", 8, 'p');
    while (tld_remaining(&walk.in) > 0)
        number(&walk, "uid", 2);
}

static void walk_sample(struct walk walk, tld_packet_kind kind)
{
    number(&walk, "timestamp", 8);
    if (kind != TLD_PACKET_SAMPLE)
        typed(&walk, "object", 8, 'p');
    while (tld_remaining(&walk.in) > 0) {
        number(&walk, "uid", 2);
        number(&walk, "value", 4);
    }
}

static void walk_payload(struct walk walk, tld_packet_kind kind)
{
    switch (kind) {
    case TLD_PACKET_METADATA:
        walk_metadata(walk);
        break;
    case TLD_PACKET_DIRECTORY:
        walk_directory(walk);
        break;
    case TLD_PACKET_COUNTER_DIRECTORY:
        walk_counter_directory(walk);
        break;
    case TLD_PACKET_SELECTION:
    case TLD_PACKET_JOB_SELECTION:
        walk_selection(walk, kind);
        break;
    case TLD_PACKET_SAMPLE:
    case TLD_PACKET_SAMPLE_BEFORE_JOB:
    case TLD_PACKET_SAMPLE_AFTER_JOB:
        walk_sample(walk, kind);
        break;
    default:
        break;
    }
}

static int compare_fields(const void *left, const void *right)
{
    const struct field *a = left;
    const struct field *b = right;
    return a->bytes != b->bytes ? TLD_ORDER(a->bytes, b->bytes)
                                : strcmp(a->value.name, b->value.name);
}

static void sort(struct fields *fields)
{
    qsort(fields->list.at, fields->list.count, sizeof *fields->list.at, compare_fields);
}

static void add_gap(struct fields *fields, const uint8_t *from, const uint8_t *to, const char *name)
{
    const struct field gap = {from, (size_t)(to - from), {name, .type = FIELD_BYTES}};
    if (gap.size > 0)
        fields->failed |= !TLD_APPEND(fields->list, gap);
}

/* Offsets can lead anywhere, so some bytes are reached twice and some never. */
static void tile(struct fields *fields, const uint8_t *end, const char *gap_name)
{
    const uint8_t *covered = fields->start;
    size_t count = 0;
    sort(fields);
    for (size_t i = 0; i < fields->list.count; i++) {
        const struct field field = fields->list.at[i];
        if (field.bytes < covered)
            continue;
        fields->list.at[count++] = field;
        covered = field.bytes + field.size;
    }
    fields->list.count = count;
    for (size_t i = 0; i < count; i++) {
        const struct field *field = &fields->list.at[i];
        add_gap(fields, field->bytes + field->size, i + 1 < count ? field[1].bytes : end, gap_name);
    }
    sort(fields);
}

static struct walk begin(struct fields *fields, uint64_t offset, tld_cursor in)
{
    fields->list.count = 0;
    fields->start = in.at;
    fields->offset = offset;
    return (struct walk){fields, in};
}

tld_status fields_of_packet(struct fields *fields, const tld_packet *packet, bool big_endian)
{
    const size_t size = TLD_HEADER_SIZE + (size_t)packet->length;
    struct walk walk =
        begin(fields, packet->offset, tld_cursor_over(tld_packet_bytes(packet), size, big_endian));
    typed(&walk, "word", 4, FIELD_WORD);
    if (packet->has_sequence) {
        split(&walk, "has_sequence", "length", 3);
        number(&walk, "sequence", 4);
    } else {
        number(&walk, "length", 4);
    }
    walk_payload(walk, packet->kind);
    const bool has_rest = packet->kind == TLD_PACKET_UNKNOWN || fields->list.count == MOST_FIELDS;
    if (!fields->failed)
        tile(fields, packet->kind == TLD_PACKET_MESSAGES ? walk.in.at : walk.in.end,
             has_rest ? "payload" : "unused");
    return fields->failed ? TLD_E_MEMORY : TLD_OK;
}

tld_status fields_of_message(struct fields *fields, const tld_message *message,
                             const tld_parser *parser)
{
    const tld_wire_message *wire = tld_wire_message_of(message);
    struct walk walk = begin(
        fields, tld_parser_offset(parser),
        tld_cursor_over(wire->bytes.data, wire->bytes.size, tld_parser_stream(parser)->big_endian));
    number(&walk, "decl_id", 4);
    for (size_t i = 0; i < message->argument_count; i++) {
        const size_t width = wire->plan->slots[i].width;
        if (width == 0)
            string(&walk, message->arguments[i].name);
        else
            add(fields, tld_take(&walk.in, width), width, message->arguments[i]);
    }
    return fields->failed ? TLD_E_MEMORY : TLD_OK;
}
