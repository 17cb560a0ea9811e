#include "check/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

tld_status check_run(struct checked_file *file, const tld_profile *profile,
                     const struct stream *stream, const tld_problem_sink *sink)
{
    /* Healthy runs have unattributed time, so here it must not fail --strict. */
    const tld_problem *advice;
    for (size_t i = 0; (advice = tld_profile_advice(profile, i)); i++)
        if (strcmp(advice->rule, tld_rule_name(TLD_RULE_UNATTRIBUTED)) == 0)
            TLD_TRY(sink->fn(sink->user, &(tld_problem){TLD_NOTE, advice->rule, advice->offset,
                                                        advice->message}));

    bool timed = tld_profile_span(profile, 0) != NULL;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        file->networks += network->number != 0;
        file->regions += network->region_count;
        file->inferences += finished_inferences(network);
        timed |= finished_inferences(network) > 0;
    }
    const char *why = why_no_messages(stream);
    return timed ? TLD_OK
                 : tld_report(sink, TLD_RULE_NO_SPANS, TLD_NO_OFFSET, "nothing was timed: %s",
                              why ? why
                                  : "no span has both a start and an end; run an inference before "
                                    "the capture ends");
}

tld_status findings_add(struct findings *findings, unsigned stream, const tld_problem *problem)
{
    for (tld_rule rule = 0; rule < TLD_RULE_COUNT; rule++)
        if (findings->ignored[rule] && strcmp(problem->rule, tld_rule_name(rule)) == 0)
            return TLD_OK;
    struct finding finding = {findings->files.count - 1, stream, *problem};
    struct checked_file *file = &findings->files.at[finding.file];
    file->counts[problem->severity]++;
    if (problem->severity >= findings->failing && file->verdict == FILE_OK)
        file->verdict = FILE_FAILED;
    finding.problem.message = tld_arena_string(&findings->text, problem->message);
    return finding.problem.message && TLD_APPEND(findings->items, finding) ? TLD_OK : TLD_E_MEMORY;
}

enum file_verdict worst_verdict(const struct findings *findings)
{
    enum file_verdict worst = FILE_OK;
    for (size_t i = 0; i < findings->files.count; i++)
        worst = TLD_MAX(worst, findings->files.at[i].verdict);
    return worst;
}

static void list_count(struct name_list *list, uint64_t count, const char *noun)
{
    list_name(list, "%" PRIu64 " %s%s", count, noun, tld_plural(count));
}

struct name_list describe_file(const struct checked_file *file)
{
    static const char *const verdicts[] = {"ok", "failed", "unreadable"};
    struct name_list list = {0};
    list_name(&list, "%s", verdicts[file->verdict]);
    if (file->verdict == FILE_UNREADABLE)
        return list;
    if (file->networks > 0 || file->regions == 0) {
        list_count(&list, file->networks, "network");
        list_count(&list, file->inferences, "inference");
    }
    if (file->regions > 0)
        list_count(&list, file->regions, "region");
    for (int severity = TLD_ERROR; severity >= TLD_NOTE; severity--)
        if (file->counts[severity])
            list_count(&list, file->counts[severity], tld_severity_name((tld_severity)severity));
    return list;
}

void findings_free(struct findings *findings)
{
    free(findings->items.at);
    free(findings->files.at);
    tld_arena_free(&findings->text);
}
