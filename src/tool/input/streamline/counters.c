#include "input/streamline/counters.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/encoder.h>

/* Keys that are no counter's, but apply to the pairs after them. */
enum {
    KEY_TIME,
    KEY_THREAD,
    KEY_CORE
};

enum {
    CLOCKS_TO_MONOTONIC = 3, /* the date and the uptime come first */
    MOST_IN_SAMPLE = 256
};

void counters_take_summary(struct counters *counters, struct frames *frames)
{
    int64_t clock = 0;
    for (int i = 0; i < CLOCKS_TO_MONOTONIC; i++)
        if (counters->has_start || !frames_take_integer(frames, &clock))
            return;
    counters->has_start = true;
    counters->start = (uint64_t)clock;
}

static tld_status keep(struct counters *counters, struct reading reading)
{
    const struct catalog *catalog = &counters->catalog;
    if (catalog->captured.is_read && !tld_map_get(&catalog->by_key, reading.key))
        return TLD_OK;
    counters->overflowed = counters->readings.count == MOST_READINGS;
    return counters->overflowed || TLD_APPEND(counters->readings, reading) ? TLD_OK : TLD_E_MEMORY;
}

tld_status counters_take(struct counters *counters, struct frames *frames)
{
    int64_t time = -1;
    int64_t core = 0;
    int64_t key = 0;
    int64_t value = 0;
    bool is_sound = frames_take_integer(frames, &core);
    while (is_sound && frames->left > 0 &&
           (is_sound = frames_take_integer(frames, &key) && frames_take_integer(frames, &value))) {
        /* gatord may write a u32 as the int32 with the same bits. */
        const bool fits = time >= 0 && core >= 0 && core < MOST_CORES && value >= INT32_MIN &&
                          value <= UINT32_MAX;
        if (key == KEY_TIME)
            time = value;
        else if (key == KEY_CORE)
            core = value;
        else if (key != KEY_THREAD)
            TLD_TRY(keep(counters, (struct reading){(uint64_t)time, (uint64_t)key, (uint32_t)value,
                                                    (uint16_t)core, fits}));
    }
    /* A frame that the file's end cuts short is reported as that. */
    if (is_sound || frames->source->ended)
        return TLD_OK;
    return tld_report(frames->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                      "the frame of counters at offset %" PRIu64
                      " of the Streamline data has a broken number",
                      frames->frame.offset);
}

static struct catalog_entry *entry_of(const struct counters *counters,
                                      const struct reading *reading)
{
    const uint32_t number = tld_map_get(&counters->catalog.by_key, reading->key);
    return number ? &counters->catalog.entries.at[number - 1] : NULL;
}

/* Keeps only Arm NN's readings, at most `most`. Returns how many of its did not fit. */
static size_t sift(struct counters *counters, size_t most)
{
    size_t kept = 0;
    size_t misfits = 0;
    for (size_t i = 0; i < counters->readings.count; i++) {
        const struct reading *reading = &counters->readings.at[i];
        if (!entry_of(counters, reading))
            continue;
        if (!reading->fits)
            misfits++;
        else if (kept < most)
            counters->readings.at[kept++] = *reading;
        else
            counters->overflowed = true;
    }
    counters->readings.count = kept;
    return misfits;
}

/* A counter has a uid for each core. Their order is that of the keys, whichever file came first. */
static tld_status make_directory(struct counters *counters, tld_counter_directory *directory)
{
    struct catalog *catalog = &counters->catalog;
    tld_counter *list = tld_arena_alloc(&catalog->text, catalog->key_order.count, sizeof *list);
    tld_category *categories =
        tld_arena_alloc(&catalog->text, catalog->key_order.count, sizeof *categories);
    if (!list || !categories)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < counters->readings.count; i++) {
        const struct reading *reading = &counters->readings.at[i];
        struct catalog_entry *entry = entry_of(counters, reading);
        entry->last_core = TLD_MAX(entry->last_core, reading->core);
    }
    size_t count = 0;
    for (size_t i = 0; i < catalog->key_order.count; i++) {
        struct catalog_entry *entry = &catalog->entries.at[catalog->key_order.at[i]];
        entry->counter.uid = (uint16_t)(i > 0 ? list[i - 1].max_uid + 1 : 0);
        entry->counter.max_uid = (uint16_t)(entry->counter.uid + entry->last_core);
        list[i] = entry->counter;
        if (count == 0 || strcmp(categories[count - 1].name, entry->category) != 0)
            categories[count++] = (tld_category){entry->category, &list[i]};
        categories[count - 1].counter_count++;
    }
    *directory = (tld_counter_directory){.categories = categories, .category_count = count};
    return TLD_OK;
}

/* Makes one sample of the readings from `*next` that share a time, and moves past them. */
static tld_status encode_sample(const struct counters *counters, size_t *next, tld_encoder *encoder)
{
    const struct reading *readings = counters->readings.at;
    const uint64_t time = readings[*next].time;
    tld_counter_value values[MOST_IN_SAMPLE];
    tld_sample sample = {TLD_PACKET_SAMPLE, counters->start + time, .values = values};
    while (*next < counters->readings.count && readings[*next].time == time &&
           sample.value_count < MOST_IN_SAMPLE) {
        const struct reading *reading = &readings[(*next)++];
        values[sample.value_count++] = (tld_counter_value){
            (uint16_t)(entry_of(counters, reading)->counter.uid + reading->core), reading->value};
    }
    return tld_encode_sample(encoder, &sample);
}

static tld_status add_packet(tld_encoder *encoder, const struct receiver *receiver,
                             const struct channel *channel)
{
    size_t size;
    const uint8_t *packet = tld_encoder_take(encoder, &size);
    return receiver->add_counters(channel->connection, packet, size);
}

static tld_status add_packets(const struct counters *counters,
                              const tld_counter_directory *directory,
                              const struct receiver *receiver, const struct channel *channel)
{
    tld_encoder *encoder = tld_encoder_new(channel->big_endian ? TLD_ENCODE_BIG_ENDIAN : 0);
    tld_status status = encoder ? tld_encode_counter_directory(encoder, directory) : TLD_E_MEMORY;
    for (size_t next = 0; status == TLD_OK;) {
        status = add_packet(encoder, receiver, channel);
        if (status != TLD_OK || next == counters->readings.count)
            break;
        status = encode_sample(counters, &next, encoder);
    }
    tld_encoder_free(encoder);
    return status;
}

#define MISSING(problems, ...)                                                                     \
    tld_report(problems, TLD_RULE_MISSING_COUNTERS, TLD_NO_OFFSET, __VA_ARGS__)

static tld_status report_no_keys(const struct counters *counters, const tld_problem_sink *problems)
{
    const char *cause = counters->catalog.captured.error.message;
    if (counters->readings.count == 0)
        return TLD_OK;
    if (*cause)
        return MISSING(problems,
                       "Arm NN's counters, if any, are left out, since captured.xml cannot be "
                       "read: %s",
                       cause);
    return MISSING(problems, "Arm NN's counters, if any, are left out: only captured.xml says "
                             "which they are; give the whole .apc folder, or its zip");
}

static tld_status report_undescribed(const struct catalog *catalog,
                                     const tld_problem_sink *problems)
{
    const char *cause = catalog->events.error.message;
    size_t count = 0;
    for (size_t i = 0; i < catalog->key_order.count; i++)
        count += !catalog->entries.at[catalog->key_order.at[i]].is_described;
    if (count == 0)
        return TLD_OK;
    return MISSING(problems,
                   "no name, units or multiplier is known for %zu counter%s, taken as deltas, "
                   "since events.xml %s%s",
                   count, tld_plural(count),
                   catalog->events.is_read ? "lacks them"
                   : *cause                ? "cannot be read: "
                                           : "is missing",
                   cause);
}

static tld_status report_doubts(const struct counters *counters, size_t misfits,
                                size_t applications, const tld_problem_sink *problems)
{
    TLD_TRY(report_undescribed(&counters->catalog, problems));
    if (misfits > 0)
        TLD_TRY(MISSING(problems,
                        "left out %zu counter value%s with no time, over 32 bits, or of a core "
                        "past the first %d",
                        misfits, tld_plural(misfits), MOST_CORES));
    if (counters->overflowed)
        TLD_TRY(MISSING(problems,
                        "only the first %zu counter values are read: the limit is %d, among all "
                        "applications",
                        counters->readings.count, MOST_READINGS));
    if (applications == 1)
        return TLD_OK;
    return tld_report(problems, TLD_RULE_SHARED_COUNTERS, TLD_NO_OFFSET,
                      "%zu applications share the counters: gatord does not record whose a value "
                      "is, so each stream shows those of all",
                      applications);
}

tld_status counters_deliver(struct counters *counters, const struct channels *channels)
{
    const tld_problem_sink *problems = &channels->receiver->problems;
    if (channels->count == 0)
        return TLD_OK;
    if (!counters->catalog.captured.is_read)
        return report_no_keys(counters, problems);
    if (counters->catalog.key_order.count == 0)
        return TLD_OK;
    if (!counters->has_start)
        return MISSING(problems, "the counters are left out: the summary frame lacks their clock");

    tld_counter_directory directory;
    const size_t misfits = sift(counters, MOST_READINGS / channels->count);
    TLD_TRY(report_doubts(counters, misfits, channels->count, problems));
    TLD_TRY(make_directory(counters, &directory));
    for (size_t i = 0; i < channels->count; i++)
        TLD_TRY(add_packets(counters, &directory, channels->receiver, &channels->at[i]));
    return TLD_OK;
}

void counters_free(struct counters *counters)
{
    catalog_free(&counters->catalog);
    free(counters->readings.at);
}
