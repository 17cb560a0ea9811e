#include "check/expectations.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compare/match.h"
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

static tld_status require_inferences(uint64_t least, const tld_profile *profile,
                                     const tld_problem_sink *sink)
{
    bool has_network = false;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        const uint64_t count = finished_inferences(network);
        has_network |= network->number > 0;
        if (network->number > 0 && count < least)
            TLD_TRY(tld_report(sink, TLD_RULE_TOO_FEW_INFERENCES, TLD_NO_OFFSET,
                               "network %u finished %" PRIu64 " inference%s, and --min-inferences "
                               "asks for %" PRIu64 "; the run stopped early or the capture was cut",
                               network->number, count, tld_plural(count), least));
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
        return tld_report(sink, TLD_RULE_OUTLINE_DIFFERS, TLD_NO_OFFSET, "%.230s", change->message);
    return tld_report(sink, TLD_RULE_OUTLINE_DIFFERS, TLD_NO_OFFSET, "network %u: %.215s",
                      change->network, change->message);
}

static tld_status require_outline(const tld_profile *outline, const tld_profile *profile,
                                  tld_problem_sink sink)
{
    struct match match;
    tld_status status = match_profiles(&match, outline, profile);
    if (status == TLD_OK)
        status = list_changes(&match, report_change, &sink);
    match_free(&match);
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
