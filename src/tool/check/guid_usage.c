#include "check/guid_usage.h"

#include <stdlib.h>

#include "profile/store.h"

/* An asynchronous inference never sends its last packet, which has room for 17 executions. */
enum {
    GUIDS_PER_EXECUTION = 8,
    EXECUTIONS_PER_PACKET = 17
};

static uint32_t unsent_by(const tld_profile *profile, const tld_inference *inference)
{
    const size_t layers = profile->networks.at[inference->span.network].layer_count;
    const size_t executions =
        layers > 0 ? TLD_MIN(layers, EXECUTIONS_PER_PACKET) : EXECUTIONS_PER_PACKET;
    return inference->asynchronous ? (uint32_t)executions * GUIDS_PER_EXECUTION : 0;
}

static int compare_starts(const void *left, const void *right)
{
    const struct inference_start *a = left;
    const struct inference_start *b = right;
    return TLD_ORDER(a->guid, b->guid);
}

tld_status list_starts(start_list *starts, const tld_profile *profile)
{
    for (size_t i = 0; i < profile->inferences.count; i++) {
        const tld_inference *inference = &profile->inferences.at[i];
        const struct inference_start start = {inference->span.guid, inference->span.thread + 1,
                                              unsent_by(profile, inference)};
        if (!TLD_APPEND(*starts, start))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

tld_status guid_usage_init(struct guid_usage *usage, start_list starts)
{
    size_t threads = 0;
    for (size_t i = 0; i < starts.count; i++)
        threads = TLD_MAX(threads, starts.at[i].thread);
    if (starts.count > 0)
        qsort(starts.at, starts.count, sizeof *starts.at, compare_starts);
    *usage = (struct guid_usage){starts, threads,
                                 .by_thread = calloc(threads + 1, sizeof *usage->by_thread)};
    return usage->by_thread ? TLD_OK : TLD_E_MEMORY;
}

void guid_usage_free(struct guid_usage *usage)
{
    free(usage->by_thread);
}

/* A thread has done with one inference when it starts another. */
uint64_t guid_usage_unsent(struct guid_usage *usage, tld_guid guid)
{
    for (; usage->passed < usage->starts.count; usage->passed++) {
        const struct inference_start *start = &usage->starts.at[usage->passed];
        if (start->guid > guid)
            break;
        usage->most_unsent = usage->most_unsent - usage->by_thread[start->thread] + start->unsent;
        usage->by_thread[start->thread] = start->unsent;
        usage->unsent = TLD_MIN(usage->unsent + start->unsent, usage->most_unsent);
    }
    return usage->unsent;
}

uint64_t guid_usage_stride(const struct guid_usage *usage, const struct loss *losses, size_t count)
{
    uint64_t total = 0;
    uint64_t strides = 0;
    for (size_t i = 1, next = 0; i < usage->starts.count; i++) {
        const struct inference_start *start = &usage->starts.at[i];
        while (next < count && losses[next].end <= start[-1].guid)
            next++;
        if (next == count || losses[next].first > start->guid) {
            total += start->guid - start[-1].guid;
            strides++;
        }
    }
    return strides > 0 ? total / strides : 0;
}
