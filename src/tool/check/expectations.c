#include "check/expectations.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compare/changes.h"
#include "input/text.h"
#include "outline/outline.h"

tld_status expect_budget(struct expectations *expectations, const char *text, struct error *error)
{
    if (!TLD_RESERVE(expectations->budgets, expectations->budgets.count + 1))
        return TLD_E_MEMORY;
    TLD_TRY(budget_parse(&expectations->budgets.at[expectations->budgets.count], text, error));
    expectations->budgets.count++;
    return TLD_OK;
}

tld_status expect_outline(struct expectations *expectations, const char *path, struct error *error)
{
    if (!(expectations->outline = tld_profile_new()))
        return TLD_E_MEMORY;
    tld_bytes text;
    tld_status status = text_read_file(path, "an outline from 'export -f outline'", &text, error);
    if (status == TLD_OK)
        status = read_outline(path, (const char *)text.at, expectations->outline, error);
    free(text.at);
    return status;
}

void expectations_free(struct expectations *expectations)
{
    for (size_t i = 0; i < expectations->budgets.count; i++)
        free(expectations->budgets.at[i].glob);
    free(expectations->budgets.at);
    tld_profile_free(expectations->outline);
}

uint64_t finished_inferences(const tld_profile *profile, const tld_network *network)
{
    if (profile->traits.is_summary)
        return network->layer_count > 0 ? profile->layers.at[network->layers[0]].time.count
                                        : network->latency.count;
    uint64_t count = 0;
    for (size_t i = 0; i < network->inference_count; i++)
        count += tld_profile_inference(profile, network->inferences[i])->finished;
    return count;
}

static tld_status require_inferences(uint64_t least, const tld_profile *profile,
                                     const tld_problem_sink *sink)
{
    bool has_network = false;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        const uint64_t count = finished_inferences(profile, network);
        has_network |= network->number > 0;
        if (network->number > 0 && count < least)
            TLD_TRY(tld_report(
                sink, TLD_RULE_TOO_FEW_INFERENCES, TLD_NO_OFFSET,
                "network %u finished %" PRIu64 " inference%s, and --min-inferences "
                "asks for %" PRIu64 "; %s",
                network->number, count, tld_plural(count), least,
                profile->traits.lacks_counts ? "the input does not say how many more there were"
                : network->failed            ? "some failed"
                                  : "the run stopped early, or part of the capture is missing"));
    }
    if (has_network)
        return TLD_OK;
    return tld_report(sink, TLD_RULE_TOO_FEW_INFERENCES, TLD_NO_OFFSET,
                      "there is no network and so no inference, and --min-inferences asks for "
                      "%" PRIu64,
                      least);
}

/* An outline holds no regions, so a run's own are no difference. */
static tld_status report_change(void *sink, const struct change *change)
{
    if (change->of_regions)
        return TLD_OK;
    if (!change->layer)
        return tld_report(sink, TLD_RULE_OUTLINE_DIFFERS, TLD_NO_OFFSET, "%s", change->message);
    return tld_report(sink, TLD_RULE_OUTLINE_DIFFERS, TLD_NO_OFFSET, "network %u: %s",
                      change->network, change->message);
}

static tld_status compare_with_outline(const tld_profile *outline, const tld_profile *profile,
                                       tld_problem_sink sink)
{
    struct match match;
    tld_status status = match_profiles(&match, outline, profile);
    if (status == TLD_OK)
        status = list_differences(&match, report_change, &sink);
    match_free(&match);
    return status;
}

static tld_status count_difference(void *count, const tld_problem *problem)
{
    (void)problem;
    ++*(size_t *)count;
    return TLD_OK;
}

/* Fills `former` with the profile's layers as the first release named them. */
static tld_status add_former_layers(tld_profile *former, const tld_profile *profile)
{
    tld_id id;
    for (size_t i = 0; i < profile->networks.count; i++)
        TLD_TRY(tld_profile_add_network(former, &id));
    for (size_t i = 0; i < profile->former_layers.count; i++) {
        const tld_former_layer *layer = &profile->former_layers.at[i];
        TLD_TRY(tld_profile_add_layer(former, layer->network, layer->name, layer->backend, &id));
    }
    return tld_profile_finish(former, 0);
}

/* An outline does not say which names it uses, so it is held to those that fit it better. */
static tld_status require_either(const tld_profile *outline, const tld_profile *profile,
                                 tld_profile *former, tld_problem_sink sink)
{
    size_t now = 0;
    size_t before = 0;
    TLD_TRY(former ? add_former_layers(former, profile) : TLD_E_MEMORY);
    TLD_TRY(compare_with_outline(outline, profile, (tld_problem_sink){count_difference, &now}));
    TLD_TRY(compare_with_outline(outline, former, (tld_problem_sink){count_difference, &before}));
    return compare_with_outline(outline, before < now ? former : profile, sink);
}

static tld_status require_outline(const tld_profile *outline, const tld_profile *profile,
                                  tld_problem_sink sink)
{
    if (profile->former_layers.count == 0)
        return compare_with_outline(outline, profile, sink);
    tld_profile *former = tld_profile_new();
    const tld_status status = require_either(outline, profile, former, sink);
    tld_profile_free(former);
    return status;
}

tld_status expectations_apply(struct expectations *expectations, const tld_profile *profile,
                              const tld_problem_sink *sink)
{
    if (expectations->least_inferences)
        TLD_TRY(require_inferences(expectations->least_inferences, profile, sink));
    if (expectations->outline)
        TLD_TRY(require_outline(expectations->outline, profile, *sink));
    for (size_t i = 0; i < expectations->budgets.count; i++)
        TLD_TRY(budget_apply(&expectations->budgets.at[i], profile, sink));
    return TLD_OK;
}

tld_status expectations_conclude(struct expectations *expectations, const tld_problem_sink *sink)
{
    for (size_t i = 0; i < expectations->budgets.count; i++)
        TLD_TRY(budget_conclude(&expectations->budgets.at[i], sink));
    return TLD_OK;
}
