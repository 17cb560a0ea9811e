#include "tables/breakdown.h"

#include <stdlib.h>
#include <string.h>

#include "profile/stats.h"
#include "profile/store.h"

static tld_id group_of(const tld_profile *profile, const struct grouping *grouping,
                       const tld_span *span)
{
    const bool counts = span->layer != TLD_NONE && span->inference != TLD_NONE &&
                        tld_inference_counts(&profile->inferences.at[span->inference]);
    return counts ? grouping->group_of[span->layer] : TLD_NONE;
}

/* Leaves in `ends` where each group starts. Placing the parts then moves each to its end. */
static void make_room(const struct breakdown *breakdown, const struct grouping *grouping)
{
    const tld_profile *profile = breakdown->profile;
    for (size_t id = 0; id < profile->spans.count; id++) {
        const tld_id group = group_of(profile, grouping, &profile->spans.at[id]);
        if (group != TLD_NONE)
            breakdown->ends[group + 1]++;
    }
    for (size_t group = 1; group < grouping->count; group++)
        breakdown->ends[group] += breakdown->ends[group - 1];
}

static void place_parts(const struct breakdown *breakdown, const struct grouping *grouping)
{
    const tld_profile *profile = breakdown->profile;
    const tld_kernel_run *runs = profile->kernel_runs.at;
    for (size_t id = 0, run = 0; id < profile->spans.count; id++) {
        const tld_span *span = &profile->spans.at[id];
        const tld_id group = group_of(profile, grouping, span);
        uint64_t in_kernels = 0;
        for (; run < profile->kernel_runs.count && runs[run].span == id; run++)
            in_kernels = tld_add_capped(in_kernels, runs[run].duration);
        if (group == TLD_NONE)
            continue;
        const bool by_kernels = tld_goes_by_kernels(&profile->networks.at[span->network],
                                                    &profile->layers.at[span->layer]);
        breakdown->parts[breakdown->ends[group]++] =
            (struct part){span->inference, by_kernels ? in_kernels : span->duration};
    }
}

tld_status breakdown_open(struct breakdown *breakdown, const tld_profile *profile,
                          const struct grouping *grouping)
{
    *breakdown = (struct breakdown){
        profile,
        calloc(profile->spans.count + 1, sizeof *breakdown->parts),
        calloc(grouping->count + 1, sizeof *breakdown->ends),
        calloc(profile->inferences.count + 1, sizeof *breakdown->sums),
        calloc(profile->inferences.count + 1, sizeof *breakdown->values),
    };
    if (!breakdown->parts || !breakdown->ends || !breakdown->sums || !breakdown->values)
        return TLD_E_MEMORY;
    make_room(breakdown, grouping);
    place_parts(breakdown, grouping);
    return TLD_OK;
}

void breakdown_close(struct breakdown *breakdown)
{
    free(breakdown->parts);
    free(breakdown->ends);
    free(breakdown->sums);
    free(breakdown->values);
}

struct parts breakdown_parts(const struct breakdown *breakdown, tld_id group)
{
    return (struct parts){breakdown->parts + (group > 0 ? breakdown->ends[group - 1] : 0),
                          breakdown->parts + breakdown->ends[group]};
}

struct spread breakdown_spread(const struct breakdown *breakdown, tld_id group, tld_id network)
{
    const struct parts parts = breakdown_parts(breakdown, group);
    const size_t inferences = (size_t)breakdown->profile->networks.at[network].latency.count;
    uint64_t *sums = breakdown->sums;
    for (const struct part *part = parts.first; part < parts.end; part++)
        sums[part->inference] = tld_add_capped(sums[part->inference], part->time);
    size_t count = 0;
    for (const struct part *part = parts.first; part < parts.end; part++) {
        if (sums[part->inference] > 0)
            breakdown->values[count++] = sums[part->inference];
        sums[part->inference] = 0;
    }
    /* Both are 0 for a group that seldom runs, and many such must not each cost a whole pass. */
    if (count < inferences / 25)
        return (struct spread){0};
    memset(breakdown->values + count, 0, (inferences - count) * sizeof *breakdown->values);
    const tld_stats stats = tld_summarise(breakdown->values, inferences);
    return (struct spread){stats.median, stats.p95};
}
