/* What is wrong with a run, or missing from it, or could mislead: the gravest first. */
#include "tables/table.h"

#include <stdlib.h>

#define NOTE_COLUMNS(X)                                                                            \
    X(NOTE_SEVERITY, "severity", TEXT, 0, "error, warning or note")                                \
    X(NOTE_RULE, "rule", TEXT, 0, "its name, as in check")                                         \
    X(NOTE_MESSAGE, "message", TEXT, PROSE, "what it is, and what to do")                          \
    X(NOTE_OFFSET, "offset", NUMBER, DETAIL, "where, in bytes from the start of the stream")
COLUMN_IDS(NOTE_COLUMNS);

static tld_status list_notes(struct rows *rows)
{
    const struct problem_log *notes = rows->from.notes;
    rows->ids = calloc(notes->items.count + 1, sizeof *rows->ids);
    struct note_cursor cursor = {0};
    for (const struct logged_problem *note; rows->ids && (note = next_note(notes, &cursor));)
        rows->ids[rows->all.count++] = (tld_id)(note - notes->items.at);
    return rows->ids ? TLD_OK : TLD_E_MEMORY;
}

static void fill_note(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct problem_log *notes = rows->from.notes;
    const tld_problem *note = &notes->items.at[rows->ids[row]].problem;
    cells[NOTE_SEVERITY] = tld_text_cell(tld_severity_name(note->severity));
    cells[NOTE_RULE] = tld_text_cell(note->rule);
    cells[NOTE_MESSAGE] = tld_text_cell(note->message);
    cells[NOTE_OFFSET] = tld_optional_cell(note->offset != TLD_NO_OFFSET, note->offset);
}

const struct table notes_table = {
    TABLE("report", "notes", "Notes", NOTE_COLUMNS),
    .flags = TABLE_ON_REQUEST | TABLE_OR_IF_ANY,
    .needs = NEED_PROFILE,
    .list = list_notes,
    .fill = fill_note,
};

const struct table diff_notes_table = {
    TABLE("diff", "notes", "Notes", NOTE_COLUMNS),
    .flags = TABLE_ON_REQUEST | TABLE_OR_IF_ANY,
    .list = list_notes,
    .fill = fill_note,
};

const struct table trend_notes_table = {
    TABLE("trend", "notes", "Notes", NOTE_COLUMNS),
    .flags = TABLE_ON_REQUEST | TABLE_OR_IF_ANY,
    .list = list_notes,
    .fill = fill_note,
};
