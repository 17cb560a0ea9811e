/* Points out what could mislead a reader, even though the run has no errors. */
#include "base/number.h"
#include "profile/finish.h"
#include "profile/operators.h"
#include "profile/store.h"

/* Above 2, since a machine's own speed can vary by that factor. */
#define FAR_SLOWER 2.5

static tld_status advise_on_warm_up(const tld_profile *profile, const tld_network *network,
                                    const tld_problem_sink *sink)
{
    if (network->latency.count < 2)
        return TLD_OK;
    const tld_inference *first = &profile->inferences.at[network->inferences[0]];
    /* The median of two inferences includes half of the first, so compare with the other. */
    const uint64_t usual =
        network->latency.count == 2 ? network->latency.min : network->latency.median;
    if (!tld_inference_counts(first) || usual == 0 ||
        (double)first->span.duration < FAR_SLOWER * (double)usual)
        return TLD_OK;
    return tld_report(sink, TLD_RULE_SLOW_FIRST_INFERENCE, TLD_NO_OFFSET,
                      "network %u: the first inference took %s, far slower than the usual %s; "
                      "--skip 1 leaves it out as warm-up",
                      (unsigned)network->number, tld_duration_text(first->span.duration).text,
                      tld_duration_text(usual).text);
}

static tld_status advise_on_gpu(const tld_profile *profile, const tld_network *network,
                                const tld_problem_sink *sink)
{
    bool on_gpu = false;
    for (size_t i = 0; i < network->layer_count; i++)
        on_gpu |= tld_is_gpu(profile->layers.at[network->layers[i]].backend);
    if (!on_gpu)
        return TLD_OK;
    return tld_report(sink, TLD_RULE_GPU_HOST_TIME, TLD_NO_OFFSET,
                      "network %u: GPU spans are host time to queue the work, %s",
                      (unsigned)network->number,
                      network->by_kernel_time ? "so layers are ranked by kernel time instead"
                                              : "and the next copy off the GPU waits for it all; "
                                                "they do not show the GPU's own time");
}

static tld_status advise_on_unattributed(const tld_profile *profile, const tld_network *network,
                                         const tld_problem_sink *sink)
{
    (void)profile;
    if (network->unattributed == 0)
        return TLD_OK;
    return tld_report(
        sink, TLD_RULE_UNATTRIBUTED, TLD_NO_OFFSET, "network %u: %s is unattributed: %s",
        (unsigned)network->number, tld_duration_text(network->unattributed).text,
        network->unattributed_reason ? network->unattributed_reason : "its spans name no layer");
}

static tld_status advise_on_kernels(tld_profile *profile)
{
    uint64_t runs = 0;
    for (size_t i = 0; i < profile->kernels.items.count; i++) {
        if (profile->kernels.items.at[i].total > 0)
            return TLD_OK;
        runs += profile->kernels.items.at[i].count;
    }
    const tld_problem_sink sink = tld_advice_sink_of(profile);
    return runs == 0 ? TLD_OK
                     : tld_report(&sink, TLD_RULE_ZERO_KERNEL_TIME, TLD_NO_OFFSET,
                                  "all kernel times are zero, so layers are ranked by wall clock; "
                                  "for a GPU, set m_EnableGpuProfiling in the runtime's options");
}

/* Otherwise a network did not run, or some of its work was done by layers that are not known. */
static bool has_seen_all_run(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->networks.count; i++)
        if (profile->networks.at[i].inference_count == 0 ||
            profile->networks.at[i].unattributed > 0)
            return false;
    return true;
}

static tld_status advise_on_backends(tld_profile *profile)
{
    if (profile->backends.items.count != 1 || !tld_is_reference(profile->backends.items.at[0].name))
        return TLD_OK;
    const tld_problem_sink sink = tld_advice_sink_of(profile);
    return tld_report(&sink, TLD_RULE_ALL_CPUREF, TLD_NO_OFFSET,
                      "%s on CpuRef, the slow reference backend; on Arm, ask for CpuAcc or GpuAcc",
                      has_seen_all_run(profile) ? "every layer ran" : "every known layer is");
}

tld_status tld_advise(tld_profile *profile)
{
    static tld_advice_fn *const on_network[] = {
        advise_on_unattributed, tld_advise_on_untimed_work, advise_on_warm_up,
        tld_advise_on_drift,    tld_advise_on_fallback,     advise_on_gpu,
    };
    if (profile->traits.is_summary)
        return TLD_OK;
    const tld_problem_sink sink = tld_advice_sink_of(profile);
    TLD_TRY(advise_on_kernels(profile));
    for (size_t i = 0; i < profile->networks.count; i++)
        for (size_t topic = 0; topic < TLD_COUNT(on_network); topic++)
            TLD_TRY(on_network[topic](profile, &profile->networks.at[i], &sink));
    return advise_on_backends(profile);
}
