#include "check/expectations.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "compare/match.h"
#include "input/file.h"
#include "outline/outline.h"

enum {
    CHUNK_SIZE = 1 << 16,
    LARGEST_OUTLINE = 1 << 28
};

static tld_bytes read_outline_text(const char *path)
{
    struct file file;
    if (!file_open(&file, path))
        die("%s: %s", path, strerror(errno));
    tld_bytes text = {0};
    size_t size;
    do {
        if (text.count > LARGEST_OUTLINE)
            die("%s: is too large to be an outline", path);
        must_succeed(TLD_RESERVE(text, text.count + CHUNK_SIZE));
        size = source_read(&file.source, text.at + text.count, CHUNK_SIZE);
        text.count += size;
    } while (size > 0);
    if (file.source.status != TLD_OK)
        die("%s: %s", path, file.source.cause);
    file.source.close(&file.source);
    return text;
}

static void load_outline(tld_profile *outline, const char *path)
{
    const tld_bytes text = read_outline_text(path);
    struct outline_error error;
    const tld_status status = read_outline((const char *)text.at, text.count, outline, &error);
    free(text.at);
    if (status == TLD_E_FORMAT)
        die("%s:%zu: %s", path, error.line, error.cause);
    must(status);
}

void expectations_init(struct expectations *expectations, const struct options *options)
{
    *expectations = (struct expectations){
        .least_inferences = option_number(options, OPTION_MIN_INFERENCES, 0, UINT64_MAX, 0)};
    size_t at = 0;
    for (const char *text; (text = next_value(options, OPTION_BUDGET, &at));)
        must_succeed(TLD_APPEND(expectations->budgets, budget_parse(text)));
    const char *path = option_value(options, OPTION_EXPECT);
    if (path) {
        expectations->outline = must_have(tld_profile_new());
        load_outline(expectations->outline, path);
    }
}

void expectations_free(struct expectations *expectations)
{
    for (size_t i = 0; i < expectations->budgets.count; i++)
        budget_free(&expectations->budgets.at[i]);
    free(expectations->budgets.at);
    tld_profile_free(expectations->outline);
}

static void require_inferences(uint64_t least, const tld_profile *profile,
                               const tld_problem_sink *sink)
{
    bool has_network = false;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        if (network->number == 0)
            continue;
        has_network = true;
        const uint64_t count = finished_inferences(network);
        if (count < least)
            must(tld_report(sink, TLD_RULE_TOO_FEW_INFERENCES, TLD_NO_OFFSET,
                            "network %u finished %" PRIu64 " inference%s, and --min-inferences "
                            "asks for %" PRIu64 "; the run stopped early or the capture was cut",
                            network->number, count, tld_plural(count), least));
    }
    if (!has_network)
        must(tld_report(sink, TLD_RULE_TOO_FEW_INFERENCES, TLD_NO_OFFSET,
                        "there is no network and so no inference, and --min-inferences asks for "
                        "%" PRIu64,
                        least));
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

static void require_outline(const tld_profile *outline, const tld_profile *profile,
                            tld_problem_sink sink)
{
    struct match match;
    must(match_profiles(&match, outline, profile));
    must(list_changes(&match, report_change, &sink));
    match_free(&match);
}

void expectations_apply(struct expectations *expectations, const tld_profile *profile,
                        const tld_problem_sink *sink)
{
    if (expectations->least_inferences)
        require_inferences(expectations->least_inferences, profile, sink);
    if (expectations->outline)
        require_outline(expectations->outline, profile, *sink);
    for (size_t i = 0; i < expectations->budgets.count; i++)
        budget_apply(&expectations->budgets.at[i], profile, sink);
}

void expectations_conclude(struct expectations *expectations, const tld_problem_sink *sink)
{
    for (size_t i = 0; i < expectations->budgets.count; i++)
        budget_conclude(&expectations->budgets.at[i], sink);
}
