/* Says what is missing from a network that was run through the asynchronous API. */
#include <inttypes.h>
#include <stdio.h>

#include "profile/finish.h"
#include "profile/store.h"

static tld_status report_network(tld_profile *profile, const tld_network *network)
{
    const size_t layers = network->layer_count - network->region_count;
    size_t untimed = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        untimed += tld_time_is_unknown(network, &profile->layers.at[network->layers[i]]);

    char missing[TLD_MESSAGE_SIZE / 2];
    const char *consequence = missing;
    if (profile->has_dropped)
        consequence = "those will be missing";
    else if (network->latency.count > 0)
        consequence = "the latency shown is that of the others, and totals and shares understate "
                      "the layers that are missing from these";
    else if (untimed == layers)
        consequence = "no layer has a time";
    else
        (void)snprintf(missing, sizeof missing,
                       "times are missing for %zu of its %zu layers, and shares are only of the "
                       "rest",
                       untimed, layers);

    const tld_problem_sink sink = tld_problem_sink_of(profile);
    return tld_report(&sink, TLD_RULE_ASYNCHRONOUS, TLD_NO_OFFSET,
                      "network %u: %" PRIu64 " inference%s used the asynchronous API, for which "
                      "Arm NN measures no latency and never sends the last layers' times, so %s; "
                      "to profile it, run it with EnqueueWorkload",
                      (unsigned)network->number, network->asynchronous,
                      tld_plural(network->asynchronous), consequence);
}

tld_status tld_report_asynchronous(tld_profile *profile)
{
    for (size_t i = 0; i < profile->networks.count; i++)
        if (profile->networks.at[i].asynchronous > 0)
            TLD_TRY(report_network(profile, &profile->networks.at[i]));
    return TLD_OK;
}
