#include "check/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "profile/store.h"

tld_status report_if_empty(const tld_profile *profile, const struct stream *stream,
                           const tld_problem_sink *sink)
{
    const tld_inference *inference;
    for (size_t i = 0; (inference = tld_profile_inference(profile, i)); i++)
        if (inference->finished)
            return TLD_OK;
    if (profile->settled_spans > 0 || profile->finished_and_dropped > 0)
        return TLD_OK;
    const char *why = why_no_messages(stream);
    return tld_report(
        sink, TLD_RULE_NO_SPANS, TLD_NO_OFFSET, "%s: %s",
        why ? "nothing was timed, as there are no timeline messages" : "nothing was timed",
        why ? why
            : "no span has both a start and an end; run an inference before the capture ends");
}

void count_work(struct checked_file *file, const tld_profile *profile)
{
    const tld_network *network;
    file->inferences += profile->finished_and_dropped;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        file->networks += network->number != 0;
        file->regions += network->region_count;
        file->inferences += finished_inferences(profile, network);
    }
}

/* Healthy runs can have unattributed time, so here it must not fail --strict. */
tld_severity severity_in_check(const tld_problem *problem)
{
    const tld_rule rule = tld_rule_of(problem);
    const bool harmless = tld_rule_topic(rule) == TLD_ABOUT_ADVICE || rule == TLD_RULE_UNATTRIBUTED;
    return harmless ? TLD_NOTE : problem->severity;
}

tld_status findings_add(struct findings *findings, unsigned stream, const tld_problem *problem)
{
    const tld_rule rule = tld_rule_of(problem);
    if (tld_rule_topic(rule) == TLD_ABOUT_ADVICE ||
        (rule < TLD_RULE_COUNT && findings->ignored[rule]))
        return TLD_OK;
    struct finding finding = {findings->files.count - 1, stream, *problem};
    finding.problem.severity = severity_in_check(problem);
    struct checked_file *file = &findings->files.at[finding.file];
    file->counts[finding.problem.severity]++;
    if (finding.problem.severity >= findings->failing && file->verdict == FILE_OK)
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
