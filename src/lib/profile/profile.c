/* Creating, finishing, reading and freeing a profile. */
#include <stdlib.h>

#include "profile/finish.h"
#include "profile/store.h"

tld_profile *tld_profile_new(void)
{
    tld_profile *profile = calloc(1, sizeof *profile);
    if (profile) {
        profile->region_group = TLD_NONE;
        profile->instalment = TLD_USUAL_INSTALMENT;
        profile->seed = tld_fresh_seed(profile);
    }
    return profile;
}

static void free_totals(tld_totals *totals)
{
    free(totals->items.at);
    tld_map_free(&totals->by_name);
}

void tld_profile_free(tld_profile *profile)
{
    if (!profile)
        return;
    if (profile->source.user)
        profile->source.release(profile->source.user);
    free(profile->networks.at);
    free(profile->layers.at);
    free(profile->connections.at);
    free(profile->inferences.at);
    tld_drop_times(profile);
    free(profile->threads.at);
    free(profile->series.at);
    for (size_t i = 0; i < profile->points.count; i++)
        free(profile->points.at[i].at);
    free(profile->points.at);
    free_totals(&profile->backends);
    free_totals(&profile->kernels);
    free(profile->former_layers.at);
    free(profile->workloads.at);
    free(profile->untimed_kernels.at);
    free(profile->summaries.at);
    free(profile->series_summaries.at);
    free(profile->stages.at);
    free(profile->stage_runs.at);
    free(profile->problems.at);
    free(profile->advice.at);
    tld_map_free(&profile->region_by_key);
    tld_map_free(&profile->thread_by_id);
    tld_arena_free(&profile->storage);
    free(profile);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and member names */
#define ACCESSOR(type, name, array)                                                                \
    const type *tld_profile_##name(const tld_profile *profile, size_t id)                          \
    {                                                                                              \
        return profile->finished && id < profile->array.count ? &profile->array.at[id] : NULL;     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

ACCESSOR(tld_network, network, networks)
ACCESSOR(tld_layer, layer, layers)
ACCESSOR(tld_inference, inference, inferences)
ACCESSOR(tld_span, span, spans)
ACCESSOR(tld_thread, thread, threads)
ACCESSOR(tld_total, backend, backends.items)
ACCESSOR(tld_total, kernel, kernels.items)
ACCESSOR(tld_kernel_run, kernel_run, kernel_runs)
ACCESSOR(tld_series, series, series)
ACCESSOR(tld_problem, problem, problems)
ACCESSOR(tld_problem, advice, advice)

tld_status tld_profile_catch_up(tld_profile *profile)
{
    return profile->source.user ? profile->source.catch_up(profile->source.user) : TLD_OK;
}

tld_status tld_finish_amended(tld_profile *profile, uint64_t skip, tld_amend_fn *amend, void *user)
{
    if (profile->finished)
        return TLD_E_INVALID;
    if (profile->source.user)
        TLD_TRY(profile->source.flush(profile->source.user));
    TLD_TRY(tld_settle_spans(profile, true));
    TLD_TRY(tld_arrange(profile, skip));
    TLD_TRY(tld_name_operators(profile));
    if (amend)
        TLD_TRY(amend(user, profile));
    tld_sum_up_macs(profile);
    TLD_TRY(tld_file_kernel_runs(profile));
    TLD_TRY(tld_measure(profile));
    TLD_TRY(tld_measure_stages(profile));
    TLD_TRY(tld_report_asynchronous(profile));
    if (!profile->has_dropped)
        TLD_TRY(tld_advise(profile));
    profile->finished = true;
    return TLD_OK;
}

tld_status tld_profile_finish(tld_profile *profile, uint64_t skip)
{
    return tld_finish_amended(profile, skip, NULL, NULL);
}
