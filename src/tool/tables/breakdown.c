#include "tables/breakdown.h"

#include <stdlib.h>
#include <string.h>

#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"

tld_status breakdown_open(struct breakdown *breakdown, const tld_profile *profile)
{
    *breakdown = (struct breakdown){
        profile,
        calloc(profile->inferences.count + 1, sizeof *breakdown->sums),
        calloc(profile->inferences.count + 1, sizeof *breakdown->values),
    };
    return breakdown->sums && breakdown->values ? TLD_OK : TLD_E_MEMORY;
}

void breakdown_close(struct breakdown *breakdown)
{
    free(breakdown->sums);
    free(breakdown->values);
}

static void add_to_sums(const struct breakdown *breakdown, const tld_duration_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const tld_id id = list->at[i].inference;
        if (id != TLD_NONE && tld_inference_counts(&breakdown->profile->inferences.at[id]))
            breakdown->sums[id] =
                tld_add_capped(breakdown->sums[id], tld_time_of(breakdown->profile, list->at[i]));
    }
}

/* Moves the sums that `list` added to into `values`, from `count` on. Returns the new count. */
static size_t take_sums(const struct breakdown *breakdown, const tld_duration_list *list,
                        size_t count)
{
    for (size_t i = 0; i < list->count; i++) {
        const tld_id id = list->at[i].inference;
        if (id != TLD_NONE && breakdown->sums[id] > 0) {
            breakdown->values[count++] = breakdown->sums[id];
            breakdown->sums[id] = 0;
        }
    }
    return count;
}

struct spread breakdown_spread(const struct breakdown *breakdown, const tld_id *layers,
                               size_t count)
{
    const tld_profile *profile = breakdown->profile;
    const tld_id network = profile->layers.at[layers[0]].network;
    const size_t inferences = (size_t)profile->networks.at[network].latency.count;
    size_t ran = 0;
    for (size_t i = 0; i < count; i++)
        add_to_sums(breakdown, tld_ranking_durations(profile, layers[i]));
    for (size_t i = 0; i < count; i++)
        ran = take_sums(breakdown, tld_ranking_durations(profile, layers[i]), ran);
    /* Both are 0 for a group that seldom runs, and many such must not each cost a whole pass. */
    if (ran == 0 || ran < inferences / 25)
        return (struct spread){0};
    memset(breakdown->values + ran, 0, (inferences - ran) * sizeof *breakdown->values);
    const tld_stats stats = tld_summarise(breakdown->values, inferences);
    return (struct spread){stats.median, stats.p95};
}
