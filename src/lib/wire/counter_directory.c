/* Decodes the counter directory, whose two layouts differ in what their offsets count from. */
#include "wire/header.h"
#include "wire/payload.h"

struct decoder {
    tld_arena *scratch;
    bool old;
    bool failed;
    /* Offsets can share their targets, so a small payload could otherwise stand for a huge one. */
    size_t entries_left;
    uint64_t text_left;
};

struct table {
    size_t count;
    tld_cursor start;
    tld_cursor base; /* what its entries count from */
};

struct record {
    tld_cursor words;
    tld_cursor base; /* what its fields count from */
};

/* A word whose halves are two 16-bit fields. */
struct halves {
    uint16_t upper, lower;
};

static struct halves read_halves(tld_cursor *in)
{
    const uint32_t word = tld_read32(in);
    return (struct halves){(uint16_t)(word >> 16), (uint16_t)word};
}

/* Room for a table's records; none, and an empty table, if the payload cannot hold so many. */
static void *allocate_records(struct decoder *decoder, struct table *table, size_t size)
{
    if (table->count > decoder->entries_left) {
        decoder->failed = true;
        table->count = 0;
    }
    decoder->entries_left -= table->count;
    void *records = tld_arena_alloc(decoder->scratch, table->count, size);
    if (!records)
        table->count = 0;
    return records;
}

static struct record open_record(struct decoder *decoder, const struct table *table, size_t index,
                                 size_t size)
{
    tld_cursor entry = tld_ahead(table->start, index * TLD_TABLE_ENTRY);
    const tld_cursor words = tld_ahead(table->base, tld_read32(&entry));
    const tld_cursor after = tld_ahead(words, size);
    decoder->failed |= entry.failed || after.failed;
    return (struct record){words, decoder->old ? after : words};
}

static const char *text_at(struct decoder *decoder, const struct record *record, uint32_t offset)
{
    tld_cursor in = tld_ahead(record->base, offset);
    size_t length;
    const char *text = tld_read_string(&in, &length);
    decoder->failed |= in.failed || length > decoder->text_left;
    decoder->text_left -= TLD_MIN(length, decoder->text_left);
    return text;
}

static const char *read_text(struct decoder *decoder, struct record *record)
{
    return text_at(decoder, record, tld_read32(&record->words));
}

static tld_counter decode_counter(struct decoder *decoder, struct record record)
{
    const struct halves uids = read_halves(&record.words);
    const struct halves owners = read_halves(&record.words);
    const struct halves meaning = read_halves(&record.words);
    const uint64_t multiplier = tld_read(&record.words, 8);
    tld_counter counter = {
        .uid = uids.lower,
        .max_uid = uids.upper,
        .device = owners.upper,
        .counter_set = owners.lower,
        .counter_class = meaning.upper,
        .interpolation = meaning.lower,
    };
    memcpy(&counter.multiplier, &multiplier, sizeof multiplier);
    counter.name = read_text(decoder, &record);
    counter.description = read_text(decoder, &record);
    const uint32_t units = tld_read32(&record.words);
    counter.units = units ? text_at(decoder, &record, units) : NULL;
    return counter;
}

static tld_category decode_category(struct decoder *decoder, struct record record)
{
    if (decoder->old)
        (void)tld_read32(&record.words); /* a device and a set, which each counter repeats */
    struct table table = {.count = read_halves(&record.words).upper};
    table.start = table.base = tld_ahead(record.base, tld_read32(&record.words));

    tld_counter *counters = allocate_records(decoder, &table, sizeof *counters);
    for (size_t i = 0; i < table.count; i++)
        counters[i] = decode_counter(decoder, open_record(decoder, &table, i, TLD_COUNTER_RECORD));
    return (tld_category){read_text(decoder, &record), counters, table.count};
}

static void decode_devices(struct decoder *decoder, struct table table,
                           tld_counter_directory *directory)
{
    tld_device *devices = allocate_records(decoder, &table, sizeof *devices);
    for (size_t i = 0; i < table.count; i++) {
        struct record record = open_record(decoder, &table, i, TLD_NAMED_RECORD);
        const struct halves head = read_halves(&record.words);
        devices[i] = (tld_device){head.upper, head.lower, read_text(decoder, &record)};
    }
    directory->devices = devices;
    directory->device_count = table.count;
}

static void decode_sets(struct decoder *decoder, struct table table,
                        tld_counter_directory *directory)
{
    tld_counter_set *sets = allocate_records(decoder, &table, sizeof *sets);
    for (size_t i = 0; i < table.count; i++) {
        struct record record = open_record(decoder, &table, i, TLD_NAMED_RECORD);
        const struct halves head = read_halves(&record.words);
        sets[i] = (tld_counter_set){head.upper, head.lower, read_text(decoder, &record)};
    }
    directory->sets = sets;
    directory->set_count = table.count;
}

static void decode_categories(struct decoder *decoder, struct table table,
                              tld_counter_directory *directory)
{
    const size_t size = decoder->old ? TLD_OLD_CATEGORY_RECORD : TLD_CATEGORY_RECORD;
    tld_category *categories = allocate_records(decoder, &table, sizeof *categories);
    for (size_t i = 0; i < table.count; i++)
        categories[i] = decode_category(decoder, open_record(decoder, &table, i, size));
    directory->categories = categories;
    directory->category_count = table.count;
}

tld_status tld_decode_counter_directory(tld_cursor in, tld_arena *scratch,
                                        tld_counter_directory *directory)
{
    enum {
        DEVICES,
        SETS,
        CATEGORIES,
        TABLES,
        TEXT_SHARING = 16
    };
    tld_cursor first_offset = tld_ahead(in, 4);
    struct decoder decoder = {
        .scratch = scratch,
        .old = tld_read32(&first_offset) == 0,
        .entries_left = tld_remaining(&in) / TLD_TABLE_ENTRY,
        .text_left = (uint64_t)tld_remaining(&in) * TEXT_SHARING,
    };

    const tld_cursor origin = decoder.old ? tld_ahead(in, TLD_COUNTER_HEAD) : in;
    struct table tables[TABLES];
    size_t entries = 0;
    for (size_t i = 0; i < TABLES; i++) {
        tables[i].count = read_halves(&in).upper;
        tables[i].start = tld_ahead(origin, tld_read32(&in));
        entries += tables[i].count;
    }
    for (size_t i = 0; i < TABLES; i++)
        tables[i].base =
            decoder.old ? tld_ahead(origin, entries * TLD_TABLE_ENTRY) : tables[i].start;

    directory->old_layout = decoder.old;
    decode_devices(&decoder, tables[DEVICES], directory);
    decode_sets(&decoder, tables[SETS], directory);
    decode_categories(&decoder, tables[CATEGORIES], directory);
    if (scratch->failed)
        return TLD_E_MEMORY;
    return decoder.failed || in.failed ? TLD_MALFORMED : TLD_OK;
}
