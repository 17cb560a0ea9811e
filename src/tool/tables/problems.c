/* What check has found. */
#include "check/findings.h"
#include "tables/table.h"

#define PROBLEM_COLUMNS(X)                                                                         \
    X(PROBLEM_FILE, "file", TEXT, 0, "the input that has the problem")                             \
    X(PROBLEM_STREAM, "stream", NUMBER, LESSER, "which of its streams")                            \
    X(PROBLEM_OFFSET, "offset", NUMBER, LESSER, "where, in bytes from the start of that stream")   \
    X(PROBLEM_SEVERITY, "severity", TEXT, 0, "error, warning or note")                             \
    X(PROBLEM_RULE, "rule", TEXT, 0, "its name, for --ignore")                                     \
    X(PROBLEM_MESSAGE, "message", TEXT, PROSE, "what is wrong, and what to do")
COLUMN_IDS(PROBLEM_COLUMNS);

static tld_status list_problems(struct rows *rows)
{
    rows->all.count = rows->from.findings->items.count;
    return TLD_OK;
}

static void fill_problem(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct findings *findings = rows->from.findings;
    const struct finding *finding = &findings->items.at[row];
    const tld_problem *problem = &finding->problem;
    cells[PROBLEM_FILE] = tld_text_cell(findings->files.at[finding->file].name);
    cells[PROBLEM_STREAM] = tld_ordinal_cell(finding->stream);
    cells[PROBLEM_OFFSET] = tld_optional_cell(problem->offset != TLD_NO_OFFSET, problem->offset);
    cells[PROBLEM_SEVERITY] = tld_text_cell(tld_severity_name(problem->severity));
    cells[PROBLEM_RULE] = tld_text_cell(problem->rule);
    cells[PROBLEM_MESSAGE] = tld_text_cell(problem->message);
}

const struct table problems_table = {
    TABLE("check", "problems", "Problems", PROBLEM_COLUMNS),
    .flags = TABLE_MAIN,
    .list = list_problems,
    .fill = fill_problem,
};
