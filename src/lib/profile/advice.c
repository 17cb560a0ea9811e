/* Points out what could mislead a reader, even though the run has no errors. */
#include "base/number.h"
#include "profile/stats.h"
#include "profile/store.h"

/* Above 2, since a machine's own speed can vary by that factor. */
#define FAR_SLOWER 2.5

/* In nanoseconds: more than any board spends between two workloads. */
#define LONGEST_GAP 50000

/* A busy machine can stall every one of fewer inferences than this. */
#define FEW_INFERENCES 10

struct adviser {
    const tld_profile *profile;
    const tld_network *network;
    unsigned number;
    tld_problem_sink sink;
    size_t first_stage, end_stage; /* the range of the network's */
};

static tld_status advise_on_warm_up(const struct adviser *adviser)
{
    const tld_network *network = adviser->network;
    if (network->latency.count < 2)
        return TLD_OK;
    const tld_inference *first = &adviser->profile->inferences.at[network->inferences[0]];
    /* The median of two inferences includes half of the first, so compare with the other. */
    const uint64_t usual =
        network->latency.count == 2 ? network->latency.min : network->latency.median;
    if (!tld_inference_counts(first) || usual == 0 ||
        (double)first->span.duration < FAR_SLOWER * (double)usual)
        return TLD_OK;
    return tld_report(&adviser->sink, TLD_RULE_SLOW_FIRST_INFERENCE, TLD_NO_OFFSET,
                      "network %u: the first inference took %s, far slower than the usual %s; "
                      "--skip 1 leaves it out as warm-up",
                      adviser->number, tld_duration_text(first->span.duration).text,
                      tld_duration_text(usual).text);
}

/* Whether some workloads' times were left out, which looks like time in no workload. */
static bool lacks_impossible_times(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->problems.count; i++)
        if (tld_rule_of(&profile->problems.at[i]) == TLD_RULE_IMPOSSIBLE_TIME)
            return true;
    return false;
}

/* The innermost stage that holds most of a network's overhead, or NULL. */
static const tld_stage *stage_of_overhead(const struct adviser *adviser)
{
    for (size_t id = adviser->end_stage; id-- > adviser->first_stage;) {
        const tld_stage *stage = &adviser->profile->stages.at[id];
        if (stage->phase == TLD_BETWEEN_LAYERS &&
            stage->time.total > adviser->network->overhead / 2)
            return stage;
    }
    return NULL;
}

static tld_status advise_on_untimed_work(const struct adviser *adviser)
{
    const tld_network *network = adviser->network;
    const uint64_t gaps = network->layer_count - network->region_count + 1;
    uint64_t affected = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &adviser->profile->inferences.at[network->inferences[i]];
        affected += tld_inference_counts(inference) &&
                    inference->overhead > inference->span.duration / 2 &&
                    inference->overhead > gaps * LONGEST_GAP;
    }
    /* A busy machine delays some inferences between workloads, but untimed work is in all. */
    if (affected == 0 || (adviser->profile->traits.orders_kernels && network->layer_count == 0) ||
        affected * 10 < network->latency.count * 9 || lacks_impossible_times(adviser->profile))
        return TLD_OK;
    char cause[TLD_MESSAGE_SIZE / 2];
    (void)snprintf(cause, sizeof cause,
                   "a backend that times no workloads (TosaRef, GpuFsa, an NPU) does this%s",
                   network->latency.count < FEW_INFERENCES
                       ? ", and in so short a run so can a first inference's setting up, or a "
                         "busy machine"
                       : "");
    const tld_stage *stage = stage_of_overhead(adviser);
    if (adviser->profile->traits.orders_kernels)
        (void)snprintf(cause, sizeof cause,
                       "only kernels are timed, and not the work between them");
    if (stage)
        (void)snprintf(
            cause, sizeof cause, "%s of it is in the stage '%.100s'; --table stages lists them all",
            tld_duration_text(stage->time.total / network->latency.count).text, stage->name);
    return tld_report(
        &adviser->sink, TLD_RULE_UNTIMED_WORK, TLD_NO_OFFSET,
        "network %u: %.0f%% of the inference time, %s an inference, is in no workload, "
        "so the layers' times and shares describe only the rest; %s",
        adviser->number, tld_percentage(network->overhead, network->latency.total),
        tld_duration_text(network->overhead / network->latency.count).text, cause);
}

static tld_status advise_on_gpu(const struct adviser *adviser)
{
    const tld_network *network = adviser->network;
    bool on_gpu = false;
    for (size_t i = 0; i < network->layer_count; i++)
        on_gpu |= tld_is_gpu(adviser->profile->layers.at[network->layers[i]].backend);
    if (!on_gpu)
        return TLD_OK;
    return tld_report(&adviser->sink, TLD_RULE_GPU_HOST_TIME, TLD_NO_OFFSET,
                      "network %u: GPU spans are host time to queue the work, %s", adviser->number,
                      network->by_kernel_time ? "so layers are ranked by kernel time instead"
                                              : "and the next copy off the GPU waits for it all; "
                                                "they do not show the GPU's own time");
}

static tld_status advise_on_network(const struct adviser *adviser)
{
    const tld_network *network = adviser->network;
    if (network->unattributed > 0)
        TLD_TRY(tld_report(&adviser->sink, TLD_RULE_UNATTRIBUTED, TLD_NO_OFFSET,
                           "network %u: %s is unattributed: %s", adviser->number,
                           tld_duration_text(network->unattributed).text,
                           network->unattributed_reason ? network->unattributed_reason
                                                        : "its spans name no layer"));
    TLD_TRY(advise_on_untimed_work(adviser));
    TLD_TRY(advise_on_warm_up(adviser));
    TLD_TRY(tld_advise_on_drift(adviser->profile, network, &adviser->sink));
    TLD_TRY(tld_advise_on_fallback(adviser->profile, network, &adviser->sink));
    return advise_on_gpu(adviser);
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

static tld_status advise_on_backends(tld_profile *profile)
{
    if (profile->backends.items.count != 1 || !tld_is_reference(profile->backends.items.at[0].name))
        return TLD_OK;
    const tld_problem_sink sink = tld_advice_sink_of(profile);
    return tld_report(
        &sink, TLD_RULE_ALL_CPUREF, TLD_NO_OFFSET,
        "every layer ran on CpuRef, the slow reference backend; on Arm, ask for CpuAcc or GpuAcc");
}

tld_status tld_advise(tld_profile *profile)
{
    if (profile->traits.is_summary)
        return TLD_OK;
    TLD_TRY(advise_on_kernels(profile));
    for (size_t i = 0, first = 0, end = 0; i < profile->networks.count; i++, first = end) {
        const tld_network *network = &profile->networks.at[i];
        while (end < profile->stages.count && profile->stages.at[end].network == i)
            end++;
        TLD_TRY(advise_on_network(&(struct adviser){profile, network, network->number,
                                                    tld_advice_sink_of(profile), first, end}));
    }
    return advise_on_backends(profile);
}
