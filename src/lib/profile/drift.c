/* Finds a latency that moves over the run, so that no one median describes it. */
#include <stdlib.h>

#include "base/number.h"
#include "profile/finish.h"
#include "profile/stats.h"
#include "profile/store.h"

/* With five in each quarter of the run, one outlier moves neither of its quartiles. */
#define FEWEST_INFERENCES 20

/* The least ratio between the middle halves of two quarters. A short run's are less sure. */
static double least_ratio(size_t inferences)
{
    return inferences < 40 ? 1.25 : 1.1;
}

struct quartiles {
    uint64_t lower, median, upper;
};

static struct quartiles quartiles_of(uint64_t *values, size_t count)
{
    const uint64_t lower = tld_percentile(values, count, 25);
    const uint64_t median = tld_percentile(values, count, 50);
    return (struct quartiles){lower, median, tld_percentile(values, count, 75)};
}

static bool is_slower(struct quartiles a, struct quartiles b, double ratio)
{
    return (double)a.lower > ratio * (double)b.upper;
}

/* `durations` are in the order of the run. */
static tld_status report(const tld_network *network, uint64_t *durations, size_t count,
                         const tld_problem_sink *sink)
{
    const size_t quarter = count / 4;
    const struct quartiles first = quartiles_of(durations, quarter);
    const struct quartiles second = quartiles_of(durations + quarter, quarter);
    const struct quartiles last = quartiles_of(durations + count - quarter, quarter);
    const double ratio = least_ratio(count);
    const bool rises = is_slower(last, first, ratio);
    /* A slow first quarter alone is warm-up. */
    if (!rises && !(is_slower(first, last, ratio) && is_slower(second, last, ratio)))
        return TLD_OK;
    return tld_report(sink, TLD_RULE_LATENCY_DRIFT, TLD_NO_OFFSET,
                      "network %u: the median inference %s from %s in the first quarter of the run "
                      "to %s in the last; possible causes are %s",
                      (unsigned)network->number, rises ? "rose" : "fell",
                      tld_duration_text(first.median).text, tld_duration_text(last.median).text,
                      rises ? "thermal throttling and other work on the machine"
                            : "a rising clock speed and other work that ended");
}

tld_status tld_advise_on_drift(const tld_profile *profile, const tld_network *network,
                               const tld_problem_sink *sink)
{
    if (network->latency.count < FEWEST_INFERENCES)
        return TLD_OK;
    uint64_t *durations = calloc(network->inference_count, sizeof *durations);
    if (!durations)
        return TLD_E_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++) {
        const tld_inference *inference = &profile->inferences.at[network->inferences[i]];
        if (tld_inference_counts(inference))
            durations[count++] = inference->span.duration;
    }
    const tld_status status = report(network, durations, count, sink);
    free(durations);
    return status;
}
