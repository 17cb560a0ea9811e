#include "check/budget.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "cli/diagnostics.h"
#include "profile/store.h"

struct statistic {
    const char *name;
    size_t offset; /* in a tld_stats */
};

static const struct statistic statistics[] = {
    {"min", offsetof(tld_stats, min)},   {"median", offsetof(tld_stats, median)},
    {"mean", offsetof(tld_stats, mean)}, {"p95", offsetof(tld_stats, p95)},
    {"max", offsetof(tld_stats, max)},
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

static const struct statistic *find_statistic(const char *budget, const char *name, size_t length)
{
    struct name_list list = {0};
    for (size_t i = 0; i < TLD_COUNT(statistics); i++) {
        if (strlen(statistics[i].name) == length && memcmp(statistics[i].name, name, length) == 0)
            return &statistics[i];
        list_name(&list, "%s", statistics[i].name);
    }
    die("unknown statistic in --budget '%s'; choose from %s", budget, list.text);
}

struct budget budget_parse(const char *text)
{
    const char *colon = last_unescaped_colon(text);
    const char *less = colon ? strchr(colon, '<') : NULL;
    if (!less || colon == text)
        die("cannot read --budget '%s'; write GLOB:STAT<TIME in quotes, such as "
            "'conv*:median<5ms' or '@inference:p95<=40ms'",
            text);

    struct budget budget = {
        .text = text,
        .statistic = find_statistic(text, colon + 1, (size_t)(less - colon - 1)),
        .inclusive = less[1] == '=',
    };
    if (!tld_parse_duration(less + 1 + budget.inclusive, &budget.limit))
        die("cannot read the time in --budget '%s'; write a number and one of ns, us, ms, s", text);
    budget.glob = must_have(strndup(text, (size_t)(colon - text)));
    return budget;
}

void budget_free(struct budget *budget)
{
    free(budget->glob);
}

/* Whether the samples break the budget, and with what `*value`. Without any, they match nothing. */
static bool weigh(struct budget *budget, const tld_stats *stats, uint64_t *value)
{
    if (stats->count == 0)
        return false;
    budget->matched = true;
    memcpy(value, (const char *)stats + budget->statistic->offset, sizeof *value);
    return budget->inclusive ? *value > budget->limit : *value >= budget->limit;
}

static void apply_to_inferences(struct budget *budget, const tld_profile *profile,
                                const tld_problem_sink *sink)
{
    const tld_network *network;
    uint64_t value;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++)
        if (weigh(budget, &network->latency, &value))
            must(tld_report(sink, TLD_RULE_OVER_BUDGET, TLD_NO_OFFSET,
                            "network %u: the %s inference time is %s, over the budget '%.70s'",
                            network->number, budget->statistic->name, tld_duration_text(value).text,
                            budget->text));
}

static void apply_to_layer(struct budget *budget, const tld_network *network,
                           const tld_layer *layer, const tld_problem_sink *sink)
{
    const bool by_kernels = tld_goes_by_kernels(network, layer);
    uint64_t value;
    if (!weigh(budget, by_kernels ? &layer->kernel_time : &layer->time, &value))
        return;
    char where[TLD_NUMBER_SIZE] = "";
    if (network->number)
        (void)snprintf(where, sizeof where, "network %u: ", network->number);
    must(tld_report(sink, TLD_RULE_OVER_BUDGET, TLD_NO_OFFSET,
                    "%sthe %s %s of %s %.80s is %s, over the budget '%.70s'", where,
                    budget->statistic->name, by_kernels ? "kernel time" : "time",
                    layer->is_region ? "region" : "layer", layer->label,
                    tld_duration_text(value).text, budget->text));
}

static bool is_on_inferences(const struct budget *budget)
{
    return strcmp(budget->glob, "@inference") == 0;
}

void budget_apply(struct budget *budget, const tld_profile *profile, const tld_problem_sink *sink)
{
    if (is_on_inferences(budget)) {
        apply_to_inferences(budget, profile, sink);
        return;
    }
    const tld_layer *layer;
    for (size_t i = 0; (layer = tld_profile_layer(profile, i)); i++)
        if (tld_glob(budget->glob, layer->name))
            apply_to_layer(budget, tld_profile_network(profile, layer->network), layer, sink);
}

void budget_conclude(struct budget *budget, const tld_problem_sink *sink)
{
    if (!budget->matched)
        must(tld_report(sink, TLD_RULE_UNMATCHED_BUDGET, TLD_NO_OFFSET,
                        "the budget '%.70s' matches %s", budget->text,
                        is_on_inferences(budget)
                            ? "nothing: no inference finished, or --skip left out all that did"
                            : "no layer that was timed; 'tldecode report' lists the layers"));
    budget->matched = false;
}
