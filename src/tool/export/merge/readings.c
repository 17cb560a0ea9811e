#include "export/merge/readings.h"

#include <string.h>

#include "base/compiler.h"
#include "base/number.h"
#include "common/clock_labels.h"
#include "profile/stats.h"

static bool parse(const char *label, struct reading *reading)
{
    const size_t skipped = strlen(TLD_CLOCKS_LABEL);
    char first[TLD_NUMBER_SIZE] = "";
    if (strncmp(label, TLD_CLOCKS_LABEL, skipped) != 0)
        return false;
    const char *text = label + skipped;
    const size_t length = strcspn(text, " ");
    if (length >= sizeof first || text[length] != ' ')
        return false;
    memcpy(first, text, length);
    return tld_parse_number(first, &reading->monotonic) &&
           tld_parse_number(text + length + 1, &reading->raw);
}

tld_status readings_take(struct readings *readings, const char *label)
{
    const size_t count = readings->pairs.count;
    const struct reading last = count > 0 ? readings->pairs.at[count - 1] : (struct reading){0};
    struct reading next;
    if (!parse(label, &next) || next.monotonic <= last.monotonic || next.raw <= last.raw)
        return TLD_OK;
    return TLD_APPEND(readings->pairs, next) ? TLD_OK : TLD_E_MEMORY;
}

/* The last reading that is not after `raw`, or else the first. */
static size_t reading_before(const struct readings *readings, uint64_t raw)
{
    size_t low = 0;
    for (size_t high = readings->pairs.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(readings->pairs.at[middle].raw <= raw ? &low : &high) = middle;
    }
    return low;
}

uint64_t readings_convert(const struct readings *readings, uint64_t raw)
{
    if (!readings)
        return raw;
    const size_t place = reading_before(readings, raw);
    const struct reading *from = &readings->pairs.at[place];
    if (raw < from->raw)
        return tld_subtract_capped(from->monotonic, from->raw - raw);
    if (place + 1 == readings->pairs.count)
        return tld_add_capped(from->monotonic, raw - from->raw);

    const uint64_t whole = from[1].monotonic - from->monotonic;
    const double rate = (double)whole / (double)(from[1].raw - from->raw);
    const double elapsed = (double)(raw - from->raw) * rate + 0.5;
    return from->monotonic + (elapsed < (double)whole ? (uint64_t)elapsed : whole);
}
