/*
 * Files each span's duration under its layer. Statistics are made from those lists, so a profile
 * that is not asked for its spans can let them go as they come.
 */
#include <stdlib.h>

#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

/* A program that starts a thread for each inference must not grow a profile that keeps nothing. */
#define MOST_IDLE_THREADS 4096

static tld_status extend(tld_duration_lists *lists, size_t count)
{
    while (lists->count < count)
        if (!TLD_APPEND(*lists, (tld_duration_list){0}))
            return TLD_E_MEMORY;
    return TLD_OK;
}

static tld_status file(tld_profile *profile, tld_duration_list *list, tld_id inference,
                       uint64_t time)
{
    const tld_duration duration = {inference, tld_pack(&profile->long_times, time)};
    return !profile->long_times.failed && TLD_APPEND(*list, duration) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status file_spans(tld_profile *profile)
{
    TLD_TRY(extend(&profile->durations, profile->layers.count));
    TLD_TRY(extend(&profile->unattributed, profile->networks.count));
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        TLD_TRY(file(profile,
                     span->layer == TLD_NONE ? &profile->unattributed.at[span->network]
                                             : &profile->durations.at[span->layer],
                     span->inference, span->duration));
    }
    return TLD_OK;
}

/* Forgets the inferences and spans, but not how many there were. */
static void drop_inferences(tld_profile *profile)
{
    for (size_t i = 0; i < profile->inferences.count; i++) {
        const tld_inference *inference = &profile->inferences.at[i];
        tld_network *network = &profile->networks.at[inference->span.network];
        tld_count_outcome(network, inference);
        profile->finished_and_dropped += inference->finished;
        network->inference_count = 0;
    }
    profile->inferences.count = profile->spans.count = 0;
    profile->has_dropped = true;
    if (profile->threads.count > MOST_IDLE_THREADS) {
        profile->threads.count = 0;
        tld_map_free(&profile->thread_by_id);
    }
}

static tld_status show_to_watchers(const tld_profile *profile)
{
    if (profile->auditor.fn)
        TLD_TRY(profile->auditor.fn(profile->auditor.user, profile));
    return profile->watcher.fn ? profile->watcher.fn(profile->watcher.user, profile) : TLD_OK;
}

tld_status tld_settle_spans(tld_profile *profile, bool is_last)
{
    profile->settled_spans += profile->spans.count;
    TLD_TRY(tld_measure_overhead(profile, (tld_id)profile->settled_inferences));
    if (profile->keeps == TLD_KEEP_NOTHING)
        TLD_TRY(show_to_watchers(profile));
    if (profile->keeps == TLD_KEEP_NOTHING && !is_last)
        drop_inferences(profile);
    TLD_TRY(file_spans(profile));
    profile->settled_inferences = profile->inferences.count;
    if (profile->keeps != TLD_KEEP_SPANS)
        profile->spans.count = 0;
    return TLD_OK;
}

tld_status tld_file_kernel_runs(tld_profile *profile)
{
    const tld_kernel_run *runs = profile->kernel_runs.at;
    uint64_t in_span = 0;
    TLD_TRY(extend(&profile->kernel_durations, profile->layers.count));
    for (size_t i = 0; i < profile->kernel_runs.count; i++) {
        const tld_span *span = &profile->spans.at[runs[i].span];
        in_span = tld_add_capped(in_span, runs[i].duration);
        if (i + 1 < profile->kernel_runs.count && runs[i + 1].span == runs[i].span)
            continue;
        if (span->layer != TLD_NONE)
            TLD_TRY(file(profile, &profile->kernel_durations.at[span->layer], span->inference,
                         in_span));
        in_span = 0;
    }
    return TLD_OK;
}

static void free_lists(tld_duration_lists *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        free(lists->at[i].at);
    free(lists->at);
    *lists = (tld_duration_lists){0};
}

void tld_drop_times(tld_profile *profile)
{
    free_lists(&profile->durations);
    free_lists(&profile->kernel_durations);
    free_lists(&profile->unattributed);
    tld_packer_free(&profile->long_times);
    free(profile->spans.at);
    free(profile->kernel_runs.at);
    profile->spans = (__typeof__(profile->spans)){0};
    profile->kernel_runs = (__typeof__(profile->kernel_runs)){0};
}
