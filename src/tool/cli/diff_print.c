#include "cli/diff_print.h"

#include <stdlib.h>

#include "cli/diagnostics.h"
#include "cli/output.h"
#include "export/junit.h"
#include "table/cell.h"
#include "table/display.h"
#include "table/view.h"

enum {
    MOST_FINDINGS_SHOWN = 12
};

static tld_cell median_cell(const struct judgement *judgement, int side)
{
    return tld_optional_cell(!isnan(judgement->medians[side]),
                             whole_nanoseconds(judgement->medians[side]));
}

static const tld_column summary_columns[] = {
    {"network", TLD_COLUMN_NUMBER},  {"base_ns", TLD_COLUMN_DURATION},
    {"new_ns", TLD_COLUMN_DURATION}, {"ratio", TLD_COLUMN_REAL},
    {"drift", TLD_COLUMN_REAL},      {"verdict", TLD_COLUMN_TEXT},
};

static void summary_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct judgement *network =
        &((const struct diff_result *)source)->comparison.networks.at[row];
    *cells++ = tld_ordinal_cell(network->network);
    *cells++ = median_cell(network, SIDE_BASE);
    *cells++ = median_cell(network, SIDE_NEW);
    *cells++ = tld_real_cell(network->ratio);
    *cells++ = tld_real_cell(network->drift);
    *cells = tld_text_cell(verdict_name(network->verdict));
}

static const tld_column layer_columns[] = {
    {"network", TLD_COLUMN_NUMBER},   {"base_index", TLD_COLUMN_NUMBER, TLD_COLUMN_LESSER},
    {"new_index", TLD_COLUMN_NUMBER}, {"layer", TLD_COLUMN_TEXT},
    {"base_ns", TLD_COLUMN_DURATION}, {"new_ns", TLD_COLUMN_DURATION},
    {"ratio", TLD_COLUMN_REAL},       {"adjusted_ratio", TLD_COLUMN_REAL},
    {"verdict", TLD_COLUMN_TEXT},
};

static void layer_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct diff_result *result = source;
    const struct judgement *judgement = &result->comparison.layers.at[row];
    *cells++ = tld_ordinal_cell(judgement->network);
    for (int side = 0; side < SIDES; side++) {
        const tld_layer *layer =
            tld_profile_layer(result->comparison.match.profiles[side], judgement->ids[side]);
        *cells++ = layer ? tld_number_cell(layer->index) : TLD_NO_CELL;
    }
    *cells++ = tld_text_cell(judged_layer(result, judgement)->name);
    *cells++ = median_cell(judgement, SIDE_BASE);
    *cells++ = median_cell(judgement, SIDE_NEW);
    *cells++ = tld_real_cell(judgement->ratio);
    *cells++ = tld_real_cell(judgement->adjusted_ratio);
    *cells = tld_text_cell(verdict_name(judgement->verdict));
}

static const tld_column change_columns[] = {
    {"network", TLD_COLUMN_NUMBER},
    {"change", TLD_COLUMN_TEXT},
    {"layer", TLD_COLUMN_TEXT},
    {"detail", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE},
};

static void change_row(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct change *change = &((const struct diff_result *)source)->changes.at[row];
    *cells++ = tld_ordinal_cell(change->network);
    *cells++ = tld_text_cell(change->kind);
    *cells++ = tld_text_cell(change->layer ? change->layer->name : NULL);
    *cells = tld_text_cell(change->message);
}

const struct table diff_tables[DIFF_TABLE_COUNT] = {
    {TLD_SCHEMA("summary", "Summary", summary_columns)},
    {TLD_SCHEMA("layers", "Layers", layer_columns), .main = true},
    {TLD_SCHEMA("changes", "Changes of structure", change_columns)},
};

static void put_finding(tld_writer *out, const struct diff_result *result,
                        const struct diff_finding *finding, bool markdown)
{

    tld_put(out, markdown ? "- " : "  ");
    tld_put_prose(out, finding->text, markdown);
    tld_put(out, finding->gate == GATE_COUNT || finding_fails(result, finding)
                     ? "\n"
                     : " (not in --fail-on)\n");
}

static void put_verdict(tld_writer *out, const struct diff_result *result, bool markdown)
{
    struct name_list reasons = {0};
    unsigned failed = 0;
    for (size_t i = 0; i < result->findings.count; i++)
        if (finding_fails(result, &result->findings.at[i]))
            failed |= 1U << result->findings.at[i].gate;
    for (unsigned gate = 0; gate < GATE_COUNT; gate++)
        if (failed >> gate & 1)
            list_name(&reasons, "%s", gate_names[gate]);

    const char *word = failed ? "FAIL" : "PASS";
    if (markdown)
        tld_putf(out, "**%s**", word);
    else if (output_has_color())
        tld_putf(out, "\033[1;3%cm%s\033[0m", failed ? '1' : '2', word);
    else
        tld_put(out, word);
    if (failed)
        tld_putf(out, " on %s\n", reasons.text);
    else
        tld_put(out, result->findings.count
                         ? "\n"
                         : ": the same structure, and no change in time beyond the noise\n");
}

static void put_lead(tld_writer *out, const struct diff_result *result, bool markdown)
{
    const size_t count = result->findings.count;
    put_verdict(out, result, markdown);
    tld_put(out, markdown && count ? "\n" : "");
    for (size_t i = 0; i < TLD_MIN(count, MOST_FINDINGS_SHOWN); i++)
        put_finding(out, result, &result->findings.at[i], markdown);
    if (count > MOST_FINDINGS_SHOWN)
        tld_putf(out, "%sand %zu more; -t layers,changes lists them all\n", markdown ? "- " : "  ",
                 count - MOST_FINDINGS_SHOWN);
    tld_put_char(out, '\n');
    must(tld_writer_flush(out));
}

/* By default, people see only the layers that changed. */
static void shorten(struct tables *tables, const struct diff_result *result)
{
    bool any = false;
    for (size_t i = 0; i < result->comparison.layers.count; i++)
        any |= result->comparison.layers.at[i].verdict != VERDICT_SAME;
    for (size_t i = 0; i < tables->count; i++)
        if (tables->chosen[i].index == DIFF_LAYERS)
            must(tld_view_where(tables->chosen[i].view, "verdict != same"));
    if (!any)
        tables_omit(tables, DIFF_LAYERS);
}

void print_diff_tables(tld_writer *out, struct tables *tables, const struct diff_result *result)
{
    const tld_rows rows[DIFF_TABLE_COUNT] = {
        {result->comparison.networks.count, summary_row, result},
        {result->comparison.layers.count, layer_row, result},
        {result->changes.count, change_row, result},
    };
    if (tables_for_people(tables) && !tables->named) {
        put_lead(out, result, tables->format == TLD_FORMAT_MARKDOWN);
        tables_omit(tables, DIFF_CHANGES);
        if (!(tables->options->given & ROW_OPTIONS))
            shorten(tables, result);
    }
    tables_print(tables, rows);
    /* The exit status needs a reason, and the tables alone may not give it. */
    for (size_t i = 0; (tables->named || !tables_for_people(tables)) &&
                       i < TLD_MIN(result->findings.count, MOST_FINDINGS_SHOWN);
         i++)
        if (finding_fails(result, &result->findings.at[i]))
            say("%s", result->findings.at[i].text);
}

/* A case for each finding, and a passing one for each gate that has none. */
void print_diff_junit(tld_writer *out, const struct diff_result *result)
{
    TLD_ARRAY(struct test_case) cases = {0};
    for (enum gate gate = 0; gate < GATE_COUNT; gate++) {
        const size_t before = cases.count;
        for (size_t i = 0; i < result->findings.count; i++) {
            const struct diff_finding *finding = &result->findings.at[i];
            const enum outcome outcome =
                finding_fails(result, finding) ? TEST_FAILED : TEST_SKIPPED;
            if (finding->gate == gate)
                must_succeed(
                    TLD_APPEND(cases, (struct test_case){gate_names[gate], finding->subject,
                                                         outcome, finding->text}));
        }
        if (cases.count == before)
            must_succeed(TLD_APPEND(
                cases, (struct test_case){gate_names[gate], gate_names[gate], TEST_PASSED}));
    }
    write_junit(out, "tldecode diff", cases.at, cases.count);
    free(cases.at);
}
