#include "check/budget.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "compare/fusion.h"
#include "profile/operators.h"
#include "profile/ranking.h"
#include "profile/store.h"

#define NOT_IN_SUMMARY "the input has no samples, and does not give that statistic"

/* What a budget can limit. A tld_stats cannot grow, so a profile keeps the p99 beside it. */
struct figures {
    tld_stats stats;
    uint64_t p99;
};

struct statistic {
    const char *name;
    size_t offset; /* in a struct figures */
};

static const struct statistic statistics[] = {
    {"min", offsetof(struct figures, stats.min)},
    {"median", offsetof(struct figures, stats.median)},
    {"mean", offsetof(struct figures, stats.mean)},
    {"p95", offsetof(struct figures, stats.p95)},
    {"p99", offsetof(struct figures, p99)},
    {"max", offsetof(struct figures, stats.max)},
};

static const char *last_unescaped_colon(const char *text)
{
    const char *colon = NULL;
    for (; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == ':')
            colon = text;
    }
    return colon;
}

static tld_status find_statistic(struct budget *budget, const char *name, size_t length,
                                 struct error *error)
{
    struct name_list list = {0};
    for (size_t i = 0; i < TLD_COUNT(statistics); i++) {
        budget->statistic = &statistics[i];
        if (strlen(statistics[i].name) == length && memcmp(statistics[i].name, name, length) == 0)
            return TLD_OK;
        list_name(&list, "%s", statistics[i].name);
    }
    return error_set(error, "unknown statistic in --budget '%s'; choose from %s",
                     tld_brief(budget->text).text, list.text);
}

tld_status budget_parse(struct budget *budget, const char *text, struct error *error)
{
    const char *colon = last_unescaped_colon(text);
    const char *less = colon ? strchr(colon, '<') : NULL;
    if (!less || colon == text)
        return error_set(error,
                         "cannot read --budget '%s'; write GLOB:STAT<TIME in quotes, such as "
                         "'conv*:median<5ms' or '@inference:p95<=40ms'",
                         text);

    *budget = (struct budget){.text = text, .inclusive = less[1] == '='};
    TLD_TRY(find_statistic(budget, colon + 1, (size_t)(less - colon - 1), error));
    if (!tld_parse_duration(less + 1 + budget->inclusive, &budget->limit))
        return error_set(
            error, "cannot read the time in --budget '%s'; write a number and one of ns, us, ms, s",
            text);
    budget->glob = strndup(text, (size_t)(colon - text));
    return budget->glob ? TLD_OK : TLD_E_MEMORY;
}

/* Sets `*value` to the budget's statistic. With no samples there is none, and nothing matches. */
static bool is_over(struct budget *budget, struct figures figures, uint64_t *value)
{
    *value = 0;
    if (figures.stats.count == 0)
        return false;
    budget->matched = true;
    memcpy(value, (const char *)&figures + budget->statistic->offset, sizeof *value);
    if (*value == TLD_NOT_GIVEN)
        return false;
    return budget->inclusive ? *value > budget->limit : *value >= budget->limit;
}

/* A figure that is not known cannot be shown to be within the budget. */
static tld_status report_unknown(struct budget *budget, const tld_network *network,
                                 const char *what, const char *why, const tld_problem_sink *sink)
{
    budget->matched = true;
    return tld_report(sink, TLD_RULE_UNMATCHED_BUDGET, TLD_NO_OFFSET,
                      "network %u: the time of %s is unknown, so the budget '%s' cannot pass: %s",
                      network->number, tld_brief(what).text, tld_brief(budget->text).text, why);
}

/* Why a network lacks times that it should have, or NULL. */
static const char *why_untimed(const tld_profile *profile, const tld_network *network)
{
    if (network->asynchronous > 0)
        return "the asynchronous API does not report it";
    if (network->inference_count > 0 && profile->inferences.at[network->inferences[0]].untimed)
        return "only the parts of each inference were timed";
    if (network->latency.count == 0 && network->inference_count > 0)
        return "no inference finished, or --skip left out all that did";
    if (network->unattributed > 0)
        return "some workload time has no layer";
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(profile, i)); i++)
        if (tld_rule_of(problem) == TLD_RULE_IMPOSSIBLE_TIME)
            return "times that cannot be right were left out";
    return NULL;
}

static tld_status apply_to_network(struct budget *budget, const tld_profile *profile,
                                   const tld_network *network, const tld_problem_sink *sink)
{
    uint64_t value;
    if (is_over(budget, (struct figures){network->latency, network->p99}, &value))
        return tld_report(sink, TLD_RULE_OVER_BUDGET, TLD_NO_OFFSET,
                          "network %u: the %s inference time is %s, over the budget '%s'",
                          network->number, budget->statistic->name, tld_duration_text(value).text,
                          tld_brief(budget->text).text);
    if (profile->traits.is_summary && (value == TLD_NOT_GIVEN || network->latency.count == 0))
        return report_unknown(budget, network, "an inference", NOT_IN_SUMMARY, sink);
    if (network->asynchronous == 0 && (network->latency.count > 0 || network->inference_count == 0))
        return TLD_OK;
    return report_unknown(budget, network, "an inference", why_untimed(profile, network), sink);
}

static tld_status apply_to_layer(struct budget *budget, const tld_profile *profile,
                                 const tld_layer *layer, const char *remark,
                                 const tld_problem_sink *sink)
{
    const tld_network *network = tld_profile_network(profile, layer->network);
    const bool by_kernels = tld_goes_by_kernels(network, layer);
    const struct figures figures = {*tld_ranking_stats(network, layer),
                                    by_kernels ? layer->kernel_p99 : layer->p99};
    uint64_t value;
    if (is_over(budget, figures, &value)) {
        char where[TLD_NUMBER_SIZE] = "";
        if (network->number)
            (void)snprintf(where, sizeof where, "network %u: ", network->number);
        return tld_report(sink, TLD_RULE_OVER_BUDGET, TLD_NO_OFFSET,
                          "%sthe %s %s of %s %s is %s, over the budget '%s'%s", where,
                          budget->statistic->name, by_kernels ? "kernel time" : "time",
                          layer->is_region ? "region" : "layer", tld_brief(layer->label).text,
                          tld_duration_text(value).text, tld_brief(budget->text).text, remark);
    }
    const char *why =
        layer->time.count == 0 && !layer->is_region ? why_untimed(profile, network) : NULL;
    if (layer->time.count > 0 && !by_kernels && tld_is_gpu(layer->backend))
        why = "on a GPU this input has only the host's time to queue the work; a JSON profile with "
              "kernel times has the GPU's own";
    if (value == TLD_NOT_GIVEN)
        why = NOT_IN_SUMMARY;
    return why ? report_unknown(budget, network, layer->label, why, sink) : TLD_OK;
}

static bool matches(const void *glob, const char *name, size_t length)
{
    char *copy = strndup(name, length);
    const bool matched = copy && tld_glob(glob, copy);
    free(copy);
    return matched;
}

/*
 * Whether the budget names one of the layers that were fused to make this one. A pattern must match
 * the host: one such as relu* is meant for light layers, and not for the convolutions they joined.
 */
static bool matches_a_part(const struct budget *budget, const tld_layer *layer)
{
    const struct fusion fusion = split_fusion(layer->name, matches, budget->glob);
    for (size_t i = 0; !layer->is_region && fusion.count > 1 && i < fusion.count; i++)
        if ((fusion.pieces[i].kind == PIECE_HOST || !strpbrk(budget->glob, "*?[")) &&
            matches(budget->glob, fusion.pieces[i].name, fusion.pieces[i].length))
            return true;
    return false;
}

/* A layer answers to its name, its parts' names, and the name that the first release gave it. */
static tld_status apply_to_layers(struct budget *budget, const tld_profile *profile,
                                  const tld_problem_sink *sink)
{
    const tld_layer *layer;
    for (size_t i = 0; (layer = tld_profile_layer(profile, i)); i++) {
        if (tld_glob(budget->glob, layer->name))
            TLD_TRY(apply_to_layer(budget, profile, layer, "", sink));
        else if (matches_a_part(budget, layer))
            TLD_TRY(apply_to_layer(budget, profile, layer,
                                   ", which names a part of this fused layer", sink));
    }
    for (size_t i = 0; i < profile->former_layers.count; i++) {
        const tld_former_layer *former = &profile->former_layers.at[i];
        layer = tld_profile_layer(profile, former->layer);
        if (layer && tld_glob(budget->glob, former->name) && !tld_glob(budget->glob, layer->name) &&
            !matches_a_part(budget, layer))
            TLD_TRY(apply_to_layer(budget, profile, layer, "", sink));
    }
    return TLD_OK;
}

static bool is_on_inferences(const struct budget *budget)
{
    return strcmp(budget->glob, "@inference") == 0;
}

tld_status budget_apply(struct budget *budget, const tld_profile *profile,
                        const tld_problem_sink *sink)
{
    if (!is_on_inferences(budget))
        return apply_to_layers(budget, profile, sink);
    for (size_t i = 0; i < profile->networks.count; i++)
        TLD_TRY(apply_to_network(budget, profile, &profile->networks.at[i], sink));
    return TLD_OK;
}

tld_status budget_conclude(struct budget *budget, const tld_problem_sink *sink)
{
    const bool matched = budget->matched;
    budget->matched = false;
    if (matched)
        return TLD_OK;
    return tld_report(sink, TLD_RULE_UNMATCHED_BUDGET, TLD_NO_OFFSET, "the budget '%s' matches %s",
                      tld_brief(budget->text).text,
                      is_on_inferences(budget)
                          ? "nothing: no inference ran"
                          : "no layer that was timed; 'tldecode report' lists the layers");
}

/* The figure is the last thing before the budget, so a name that has " is " in it does no harm. */
struct name_list budget_without_figure(const char *message)
{
    struct name_list text = {0};
    const char *budget = strstr(message, ", over the budget '");
    const char *figure = NULL;
    for (const char *at = message; budget && (at = strstr(at, " is ")) && at < budget; at++)
        figure = at + strlen(" is");
    if (figure)
        list_name(&text, "%.*s%s", (int)(figure - message), message, budget + strlen(","));
    else
        list_name(&text, "%s", message);
    return text;
}
