/* Finds a network whose inferences spend most of their time in no workload. */
#include <stdio.h>

#include "base/number.h"
#include "base/text.h"
#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

/* In nanoseconds: more than any board spends between two workloads. */
#define LONGEST_GAP 50000

/* A busy machine can stall every one of fewer inferences than this. */
#define FEW_INFERENCES 10

/* A busy machine delays some inferences between workloads, but untimed work is in nearly all. */
static bool is_mostly_untimed(const tld_profile *profile, const tld_network *network)
{
    const uint64_t gaps = network->layer_count - network->region_count + 1;
    uint64_t affected = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        affected += tld_inference_counts(inference) &&
                    inference->overhead > inference->span.duration / 2 &&
                    inference->overhead > gaps * LONGEST_GAP;
    }
    return affected > 0 && affected * 10 >= network->latency.count * 9;
}

/* Whether some workloads' times were left out, which looks like time in no workload. */
static bool lacks_impossible_times(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->problems.count; i++)
        if (tld_rule_of(&profile->problems.at[i]) == TLD_RULE_IMPOSSIBLE_TIME)
            return true;
    return false;
}

/* The place after a network's last stage. They are listed by network. */
static size_t end_of_stages(const tld_profile *profile, tld_id network)
{
    size_t low = 0;
    for (size_t high = profile->stages.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (profile->stages.at[middle].network <= network)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The innermost stage that holds most of a network's overhead, or NULL. */
static const tld_stage *stage_of_overhead(const tld_profile *profile, const tld_network *network)
{
    const tld_id id = (tld_id)(network - profile->networks.at);
    for (size_t i = end_of_stages(profile, id); i-- > 0 && profile->stages.at[i].network == id;) {
        const tld_stage *stage = &profile->stages.at[i];
        if (stage->phase == TLD_BETWEEN_LAYERS && stage->time.total > network->overhead / 2)
            return stage;
    }
    return NULL;
}

/* What can leave time in no workload, where no stage shows what did. */
static const char *possible_causes(const tld_profile *profile, const tld_network *network)
{
    if (profile->traits.orders_kernels)
        return "only kernels are timed, and not the work between them";
    if (network->latency.count >= FEW_INFERENCES)
        return "a backend that times no workloads (TosaRef, GpuFsa, an NPU) does this";
    return "a backend that times no workloads (TosaRef, GpuFsa, an NPU) does this, and in so short "
           "a run so can a first inference's setting up, or a busy machine";
}

tld_status tld_advise_on_untimed_work(const tld_profile *profile, const tld_network *network,
                                      const tld_problem_sink *sink)
{
    if (network->overhead == TLD_NOT_GIVEN || !is_mostly_untimed(profile, network) ||
        lacks_impossible_times(profile))
        return TLD_OK;
    const tld_stage *stage = stage_of_overhead(profile, network);
    char in_stage[TLD_MESSAGE_SIZE / 2] = "";
    if (stage)
        (void)snprintf(in_stage, sizeof in_stage,
                       "%s of it is in the stage '%s'; --table stages lists them all",
                       tld_duration_text(stage->time.total / network->latency.count).text,
                       tld_brief(stage->name).text);
    return tld_report(
        sink, TLD_RULE_UNTIMED_WORK, TLD_NO_OFFSET,
        "network %u: %.0f%% of the inference time, %s an inference, is in no workload, "
        "so the layers' times and shares describe only the rest; %s",
        (unsigned)network->number, tld_percentage(network->overhead, network->latency.total),
        tld_duration_text(network->overhead / network->latency.count).text,
        stage ? in_stage : possible_causes(profile, network));
}
