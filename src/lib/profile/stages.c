/* Works out the statistics of the stages: the timed steps that are no layer's workload. */
#include <stdlib.h>

#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

static int compare_stages(const void *left, const void *right)
{
    const tld_stage_run *a = left;
    const tld_stage_run *b = right;
    return TLD_ORDER(a->stage, b->stage);
}

static bool run_counts(const tld_profile *profile, const tld_stage_run *run)
{
    return tld_spans_count_in(profile, run->inference);
}

tld_status tld_measure_stages(tld_profile *profile)
{
    tld_stage_run *runs = profile->stage_runs.at;
    const size_t count = profile->stage_runs.count;
    if (count == 0)
        return TLD_OK;
    uint64_t *durations = calloc(count, sizeof *durations);
    if (!durations)
        return TLD_E_MEMORY;
    qsort(runs, count, sizeof *runs, compare_stages);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t counted = 0;
        for (; end < count && runs[end].stage == runs[first].stage; end++)
            if (run_counts(profile, &runs[end]))
                durations[counted++] = runs[end].duration;
        profile->stages.at[runs[first].stage].time = tld_summarise(durations, counted);
    }
    free(durations);
    return TLD_OK;
}
