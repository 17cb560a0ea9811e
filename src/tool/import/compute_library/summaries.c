#include "import/compute_library/summaries.h"

#include "profile/stats.h"

/* `samples` is 0 if they are several, but not known. */
static tld_stats figures_of(const struct acl_measurement *measurement, uint64_t samples)
{
    tld_stats stats = measurement->stats;
    stats.count = TLD_MAX(samples, 1);
    if (__builtin_mul_overflow(stats.mean, stats.count, &stats.total))
        stats.total = UINT64_MAX;
    /* The benchmark divides its squares by the count, and a profile by one less. */
    if (samples < 2 || stats.stddev == TLD_NOT_GIVEN)
        stats.stddev = TLD_NOT_GIVEN;
    else
        stats.stddev =
            (uint64_t)llround((double)stats.stddev * sqrt((double)samples / (double)(samples - 1)));
    return stats;
}

/* Means add up. Other figures do not, since the kernels' best iterations need not be the same. */
static tld_status add_node(struct acl_reader *reader, tld_id network,
                           const struct acl_measurement *kernels, size_t count, uint64_t samples)
{
    tld_summary summary = {TLD_OF_KERNEL};
    struct acl_measurement node = *kernels;
    uint64_t mean = 0;
    TLD_TRY(acl_add_layer(reader, network, &kernels->key, &summary.id));
    for (size_t i = 0; i < count; i++) {
        mean = tld_add_capped(mean, kernels[i].stats.mean);
        summary.stats = figures_of(&kernels[i], samples);
        if (!(summary.kernel = acl_copy(reader, kernels[i].key.kernel)))
            return TLD_E_MEMORY;
        TLD_TRY(tld_add_summary(reader->profile, summary));
    }
    if (count > 1)
        node.stats = tld_stats_of_mean(node.stats.count, mean);
    return tld_add_summary(reader->profile,
                           (tld_summary){TLD_OF_LAYER, summary.id, figures_of(&node, samples)});
}

/* Whether the test has several samples. If so, what has only one is dropped. */
static tld_status keep_even(struct acl_reader *reader, bool *has_several)
{
    *has_several = false;
    for (size_t i = 0; i < reader->measurements.count; i++)
        *has_several |= reader->measurements.at[i].stats.count > 1;
    for (size_t i = 0; *has_several && i < reader->measurements.count; i++) {
        struct acl_measurement *measurement = &reader->measurements.at[i];
        if (measurement->stats.count > 1)
            continue;
        measurement->key.subject = ACL_NOTHING;
        TLD_TRY(acl_leave_out(reader, TLD_RULE_UNEVEN_ARRAYS, measurement->name,
                              "it has one sample, and the others have more"));
    }
    return TLD_OK;
}

tld_status acl_add_summaries(struct acl_reader *reader)
{
    bool has_several;
    TLD_TRY(keep_even(reader, &has_several));
    TLD_TRY(acl_settle(reader));
    if (reader->measurements.count == 0)
        return TLD_OK;
    const uint64_t promised = acl_promised_samples(reader);
    const uint64_t samples = !has_several ? 1 : promised > 1 ? promised : 0;
    reader->profile->traits.lacks_counts |= samples == 0;

    tld_id network;
    TLD_TRY(acl_add_network(reader, &network));
    for (size_t i = 0, size; i < reader->measurements.count; i += size) {
        const struct acl_measurement *first = &reader->measurements.at[i];
        tld_summary summary = {TLD_OF_NETWORK, network, figures_of(first, samples)};
        size = acl_node_size(reader, i);
        if (first->key.subject == ACL_COUNTER) {
            summary.subject = TLD_OF_SERIES;
            TLD_TRY(acl_add_series(reader, network, first, &summary.id));
        }
        TLD_TRY(acl_is_kernel(first) ? add_node(reader, network, first, size, samples)
                                     : tld_add_summary(reader->profile, summary));
    }
    return TLD_OK;
}
