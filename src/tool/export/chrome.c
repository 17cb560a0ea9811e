/* A trace for Perfetto: a process for each run, then the notes, which viewers list as metadata. */
#include <stdlib.h>

#include "base/escape.h"
#include "common/chrome_events.h"
#include "export/chrome_process.h"
#include "export/chrome_slices.h"
#include "export/exports.h"
#include "import/chrome/names.h"

static const char to_structure[] = "\n],\"" CHROME_STRUCTURE "\":[";

/* `capture` is 0 unless the trace is a merged one. */
static void put_notes(tld_writer *out, const struct problem_log *notes, unsigned capture,
                      size_t *written)
{
    struct note_cursor cursor = {0};
    for (const struct logged_problem *note; (note = next_note(notes, &cursor));) {
        tld_putf(out,
                 "%s\n{\"severity\":\"%s\",\"rule\":\"%s\",\"message\":", (*written)++ ? "," : "",
                 tld_severity_name(note->problem.severity), note->problem.rule);
        tld_put_json_text(out, note->problem.message);
        if (capture)
            tld_putf(out, ",\"capture\":%u", capture);
        tld_put_char(out, '}');
    }
}

static tld_status write_run(tld_writer *out, const struct run *run)
{
    /* Perfetto takes pid 0 for the kernel's idle task. */
    struct chrome_process process = {TLD_MAX(run->stream.metadata.pid, 1)};
    const char *name = run->stream.metadata.process;
    tld_chrome_header(out, process.pid, name ? name : run->capture->name);
    TLD_TRY(put_chrome_process(out, run->profile, &process));
    tld_put(out, to_structure);
    declare_layers(out, run->profile, process.pid, &(size_t){0});
    if (worst_severity(&run->capture->problems) == TLD_NOTE) {
        tld_chrome_footer(out);
        return out->status;
    }
    tld_put(out, "\n],\"otherData\":{\"notes\":[");
    put_notes(out, &run->capture->problems, 0, &(size_t){0});
    tld_put(out, "\n]}}\n");
    return out->status;
}

/* The name is what a reader sees beside the tracks, so any doubt of their place goes in it. */
static tld_status name_process(tld_writer *out, const struct merge *merge,
                               const struct member *member)
{
    const char *process = member->timing.run->stream.metadata.process;
    char timeline[64] = "";
    if (merge->timelines > 1 && member->timeline > 0)
        (void)snprintf(timeline, sizeof timeline, " [timeline %u of %u, not aligned with the rest]",
                       member->timeline, merge->timelines);
    char *name;
    if (asprintf(&name, "%s%s%s%s%s", member->name, process ? ": " : "", process ? process : "",
                 member->tie.evidence == EVIDENCE_ASSUMED ? " [alignment assumed]" : "",
                 timeline) < 0)
        return TLD_E_MEMORY;
    (member->number == 1 ? tld_chrome_header : tld_chrome_process_name)(out, member->pid, name);
    free(name);
    return TLD_OK;
}

static void put_capture(tld_writer *out, const struct rows *rows, size_t row)
{
    const tld_schema *schema = &captures_table.schema;
    tld_cell cells[TLD_MAX_COLUMNS];
    rows_fetch(rows, row, cells);
    tld_put(out, row > 0 ? ",\n{" : "\n{");
    for (size_t i = 0; i < schema->column_count; i++) {
        tld_putf(out, "%s\"%s\":", i > 0 ? "," : "", schema->columns[i].name);
        if (!cells[i].present)
            tld_put(out, "null");
        else if (schema->columns[i].type == TLD_COLUMN_TEXT)
            tld_put_json_text(out, cells[i].text);
        else
            tld_put_number(out, cells[i].number);
    }
    tld_put_char(out, '}');
}

static tld_status put_other_data(tld_writer *out, const struct results *results)
{
    const struct merge *merge = results->merge;
    struct rows rows;
    size_t written = 0;
    TLD_TRY(rows_open(&rows, &captures_table, results, false));
    tld_put(out, "\n],\"otherData\":{\"captures\":[");
    for (size_t row = 0; row < rows.all.count; row++)
        put_capture(out, &rows, row);
    tld_put(out, "\n],\"notes\":[");
    for (size_t i = 0; i < merge->members.count; i++)
        put_notes(out, &merge->members.at[i].notes, merge->members.at[i].number, &written);
    tld_put(out, "\n]}}\n");
    TLD_TRY(rows_close(&rows));
    return out->status;
}

tld_status write_chrome(tld_writer *out, const struct results *results)
{
    const struct merge *merge = results->merge;
    if (results->run)
        return write_run(out, results->run);
    struct chrome_process process = {0};
    for (size_t i = 0; i < merge->members.count; i++) {
        process.member = &merge->members.at[i];
        process.pid = process.member->pid;
        TLD_TRY(name_process(out, merge, process.member));
        TLD_TRY(put_chrome_process(out, process.member->timing.run->profile, &process));
    }
    size_t written = 0;
    tld_put(out, to_structure);
    for (size_t i = 0; i < merge->members.count; i++)
        declare_layers(out, merge->members.at[i].timing.run->profile, merge->members.at[i].pid,
                       &written);
    return put_other_data(out, results);
}
