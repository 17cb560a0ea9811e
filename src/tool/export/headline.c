/* The few lines that give people diff's verdict, ahead of its tables. */
#include "compare/verdict.h"
#include "export/exports.h"
#include "table/display.h"

static bool has_doubts(const struct diff *diff)
{
    for (size_t i = 0; i < diff->findings.count; i++)
        if (diff->findings.at[i].is_doubt)
            return true;
    return false;
}

static void put_verdict(tld_writer *out, const struct diff *diff, const struct selection *style)
{
    struct name_list reasons = {0};
    const unsigned failed = failed_gates(diff);
    for (unsigned gate = 0; gate < GATE_COUNT; gate++)
        if (failed >> gate & 1)
            list_name(&reasons, "%s", gate_names[gate]);

    const char *word = failed ? "FAIL" : "PASS";
    if (style->format == TLD_FORMAT_MARKDOWN)
        tld_putf(out, "**%s**", word);
    else if (style->flags & TLD_PRINT_COLOR)
        tld_putf(out, "\033[1;3%cm%s\033[0m", failed ? '1' : '2', word);
    else
        tld_put(out, word);
    if (failed)
        tld_putf(out, " on %s", reasons.text);
    else if (has_doubts(diff))
        tld_put(out, ", but not everything could be judged");
    else if (diff->findings.count == 0)
        tld_put(out, ": the same structure, and no change in time beyond the noise");
    tld_put_char(out, '\n');
}

/* The order of the findings, so that the reason for a verdict is never cut off. */
enum urgency {
    FAILS,
    DOUBTS,
    INFORMS,
    URGENCIES
};

static enum urgency urgency_of(const struct diff *diff, const struct diff_finding *finding)
{
    return finding_fails(diff, finding) ? FAILS : finding->is_doubt ? DOUBTS : INFORMS;
}

void write_diff_headline(tld_writer *out, const struct diff *diff, const struct selection *style)
{
    const bool markdown = style->format == TLD_FORMAT_MARKDOWN;
    const char *bullet = markdown ? "- " : "  ";
    const size_t count = diff->findings.count;
    put_verdict(out, diff, style);
    tld_put(out, markdown && count ? "\n" : "");
    size_t room = MOST_FINDINGS_SHOWN;
    for (enum urgency urgency = 0; urgency < URGENCIES; urgency++)
        for (const struct diff_finding *at = diff->findings.at;
             at && at < diff->findings.at + count && room > 0; at++)
            if (urgency_of(diff, at) == urgency) {
                const bool excused = at->gate != GATE_NONE && urgency != FAILS;
                tld_put(out, bullet);
                tld_put_prose(out, at->text, markdown);
                tld_put(out, excused ? " (not in --fail-on)\n" : "\n");
                room--;
            }
    if (count > MOST_FINDINGS_SHOWN)
        tld_putf(out, "%sand %zu more; -t layers,changes lists them all\n", bullet,
                 count - MOST_FINDINGS_SHOWN);
    tld_put_char(out, '\n');
}
