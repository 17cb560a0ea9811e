/* A run's problems and advice as sentences, for the formats that people read. */
#include "export/exports.h"
#include "table/display.h"

static void put_note(tld_writer *out, const tld_problem *note, const struct selection *style)
{
    static const char *const colours[] = {
        [TLD_NOTE] = "36", [TLD_WARNING] = "33", [TLD_ERROR] = "31"};
    const char *severity = tld_severity_name(note->severity);
    if (style->format == TLD_FORMAT_MARKDOWN) {
        tld_putf(out, "- **%s** `%s`: ", severity, note->rule);
        tld_put_prose(out, note->message, true);
        tld_put_char(out, '\n');
        return;
    }
    if (style->flags & TLD_PRINT_COLOR)
        tld_putf(out, "\033[1;%sm%s\033[0m (%s):", colours[note->severity], severity, note->rule);
    else
        tld_putf(out, "%s (%s):", severity, note->rule);
    tld_put_paragraph(out, note->message, strlen(severity) + strlen(note->rule) + strlen(" ():"),
                      style->width ? style->width : SIZE_MAX);
}

bool write_notes(tld_writer *out, const struct results *results, tld_severity least)
{
    struct note_cursor cursor = {0};
    bool any = false;
    for (const struct logged_problem *note;
         (note = next_note(results->notes, &cursor)) && note->problem.severity >= least; any = true)
        put_note(out, &note->problem, results->selection);
    return any;
}
