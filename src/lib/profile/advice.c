/* Points out what could mislead a reader, even though the run has no errors. */
#include "base/number.h"
#include "base/text.h"
#include "profile/store.h"

/* Above 2, since a machine's own speed can vary by that factor. */
#define FAR_SLOWER 2.5

struct adviser {
    const tld_profile *profile;
    const tld_network *network;
    unsigned number;
    tld_problem_sink sink;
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
    if (first->skipped || usual == 0 || (double)first->span.duration < FAR_SLOWER * (double)usual)
        return TLD_OK;
    return tld_report(&adviser->sink, TLD_RULE_SLOW_FIRST_INFERENCE, TLD_NO_OFFSET,
                      "network %u: the first inference took %s, far slower than the usual %s; "
                      "--skip 1 leaves it out as warm-up",
                      adviser->number, tld_duration_text(first->span.duration).text,
                      tld_duration_text(usual).text);
}

static tld_status advise_on_backends(const struct adviser *adviser)
{
    const tld_network *network = adviser->network;
    const tld_layer *heaviest = NULL;
    const char *faster = NULL;
    bool on_gpu = false;
    size_t fallen = 0;
    double share = 0;
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &adviser->profile->layers.at[network->layers[i]];
        on_gpu |= tld_is_gpu(layer->backend);
        if (!tld_same_text(layer->backend, "CpuRef")) {
            faster = faster ? faster : layer->backend;
            continue;
        }
        fallen++;
        share += layer->share;
        heaviest = heaviest && heaviest->time.total >= layer->time.total ? heaviest : layer;
    }
    if (heaviest && faster)
        TLD_TRY(tld_report(
            &adviser->sink, TLD_RULE_FALLBACK, TLD_NO_OFFSET,
            "network %u: %zu layer%s fell back from %.40s to CpuRef, the slow reference backend, "
            "for %.0f%% of the time; the heaviest is %.100s",
            adviser->number, fallen, tld_plural(fallen), faster, share, heaviest->label));
    if (!on_gpu)
        return TLD_OK;
    return tld_report(&adviser->sink, TLD_RULE_GPU_HOST_TIME, TLD_NO_OFFSET,
                      "network %u: GPU spans are host time to queue the work, and the last copy "
                      "waits for it all; %s",
                      adviser->number,
                      network->by_kernel_time ? "layers are ranked by kernel time instead"
                                              : "they do not show the GPU's own time");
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
    TLD_TRY(advise_on_warm_up(adviser));
    return advise_on_backends(adviser);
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

tld_status tld_advise(tld_profile *profile)
{
    TLD_TRY(advise_on_kernels(profile));
    for (size_t i = 0; i < profile->networks.count; i++) {
        const tld_network *network = &profile->networks.at[i];
        TLD_TRY(advise_on_network(
            &(struct adviser){profile, network, network->number, tld_advice_sink_of(profile)}));
    }
    return TLD_OK;
}
