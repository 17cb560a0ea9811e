#include "cut/samples.h"

#include <stdlib.h>
#include <string.h>

/*
 * Up to 20.02, Arm NN's own counters are sent as running totals. What the omitted samples counted
 * is taken off the later ones, or the first that stays would seem to count it all.
 */
struct running_total {
    uint32_t reached;
    uint32_t omitted;
};

static tld_status add_total(struct samples *samples, uint16_t uid)
{
    const bool added = tld_map_get(&samples->total_by_uid, uid) ||
                       (TLD_APPEND(samples->totals, (struct running_total){0}) &&
                        tld_map_put(&samples->total_by_uid, uid, (uint32_t)samples->totals.count));
    return added ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_directory(void *user, const tld_counter_directory *directory)
{
    for (size_t i = 0; directory->old_layout && i < directory->category_count; i++) {
        const tld_category *category = &directory->categories[i];
        if (strcmp(category->name, "ArmNN_Runtime") != 0)
            continue;
        for (size_t k = 0; k < category->counter_count; k++)
            TLD_TRY(add_total(user, category->counters[k].uid));
    }
    return TLD_OK;
}

tld_status samples_attach(struct samples *samples, tld_parser *parser)
{
    return tld_parser_on_counter_directory(parser, take_directory, samples);
}

static tld_counter_value rebase(const struct samples *samples, tld_counter_value value, bool stays)
{
    const uint32_t found = tld_map_get(&samples->total_by_uid, value.uid);
    if (!found)
        return value;
    struct running_total *total = &samples->totals.at[found - 1];
    const uint32_t reached = TLD_MAX(total->reached, value.value);
    total->omitted += stays ? 0 : reached - total->reached;
    total->reached = reached;
    value.value -= TLD_MIN(value.value, total->omitted);
    return value;
}

tld_status samples_copy(struct samples *samples, const tld_sample *sample, struct period period,
                        tld_encoder *encoder)
{
    const bool stays = period_holds(period, sample->timestamp);
    if (!TLD_RESERVE(samples->values, sample->value_count))
        return TLD_E_MEMORY;
    for (size_t i = 0; i < sample->value_count; i++)
        samples->values.at[i] = rebase(samples, sample->values[i], stays);
    tld_sample copy = *sample;
    copy.values = samples->values.at;
    return stays ? tld_encode_sample(encoder, &copy) : TLD_OK;
}

void samples_free(struct samples *samples)
{
    free(samples->totals.at);
    tld_map_free(&samples->total_by_uid);
    free(samples->values.at);
}
