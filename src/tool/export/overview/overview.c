/* The default report for people: latency, what is wrong, the top operators and the top layers. */
#include <stdlib.h>

#include "export/exports.h"
#include "export/overview/heaviest.h"
#include "export/overview/lead.h"
#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "tables/counters.h"

enum {
    MARKDOWN_KERNELS = 10,
    DEEPEST_INDENT = 12,
    LAST_LINES = 2 /* the pointer to other tables, and the shell's prompt */
};

/* A region's name, indented by how many regions it is under, or after the layer that it is in. */
static const char *region_text(struct overview *overview, const tld_layer *region)
{
    const tld_layer *above = tld_profile_layer(overview->profile, region->parent);
    const char *layer = above && !above->is_region ? above->label : "";
    int depth = 0;
    for (; above && above->is_region && depth < DEEPEST_INDENT; depth++)
        above = tld_profile_layer(overview->profile, above->parent);
    const size_t size = (size_t)depth * 2 + strlen(layer) + sizeof ": " + strlen(region->name);
    char *text = tld_arena_alloc(&overview->text, size, 1);
    if (text)
        (void)snprintf(text, size, "%*s%s%s%s", depth * 2, "", layer, *layer ? ": " : "",
                       region->name);
    return text;
}

/* Regions nest, so the lighter ones cannot be folded away. */
static tld_status print_regions(struct overview *overview, const tld_id *ranked)
{
    static const tld_column columns[] = {
        {"region", TLD_COLUMN_TEXT},           {"count", TLD_COLUMN_NUMBER},
        {"total_ns", TLD_COLUMN_DURATION},     {"self_ns", TLD_COLUMN_DURATION},
        {"median_ns", TLD_COLUMN_DURATION},    {"p95_ns", TLD_COLUMN_DURATION},
        {"share", TLD_COLUMN_PERCENT, LESSER},
    };
    const tld_profile *profile = overview->profile;
    struct sheet sheet = {*TLD_SCHEMA("regions", "Regions", columns)};
    for (size_t i = 0; i < profile->layers.count && sheet.row_count < overview->style->limit; i++) {
        const tld_layer *region = &profile->layers.at[ranked[i]];
        const tld_stats *time = &region->time;
        if (region->is_region)
            sheet_add(&sheet, (tld_cell[]){
                                  tld_text_cell(region_text(overview, region)),
                                  tld_number_cell(time->count),
                                  statistic_cell(time, time->total),
                                  statistic_cell(time, region->self_time),
                                  statistic_cell(time, time->median),
                                  statistic_cell(time, time->p95),
                                  time->count ? tld_real_cell(region->share) : TLD_NO_CELL,
                              });
    }
    return print_sheet(overview, &sheet, true);
}

typedef bool row_test(const struct rows *rows, size_t row);

/* The first `most` rows of a table that pass a test, which may be NULL. */
static tld_status print_table(struct overview *overview, const struct table *table,
                              const char *title, row_test *passes, size_t most)
{
    struct sheet sheet = {table->schema};
    struct rows rows;
    sheet.schema.title = title;
    most = TLD_MIN(most, overview->style->limit);
    TLD_TRY(rows_open(&rows, table, overview->results, true));
    for (size_t row = 0; row < rows.all.count && sheet.row_count < most; row++) {
        tld_cell cells[TLD_MAX_COLUMNS];
        rows_fetch(&rows, row, cells);
        if (!passes || passes(&rows, row))
            sheet_add(&sheet, cells);
    }
    const tld_status status = print_sheet(overview, &sheet, true);
    TLD_TRY(rows_close(&rows));
    return status;
}

/* Where there is nothing but counters, even Arm NN's own bookkeeping is news. */
static bool is_telling_counter(const struct rows *rows, size_t row)
{
    const tld_profile *profile = rows->from.run->profile;
    return profile->settled_spans == 0 || counter_says_something(&profile->series.at[row]);
}

static bool any_has_shapes(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->layers.count; i++)
        if (profile->layers.at[i].output_shape)
            return true;
    return false;
}

/* It gives way if it alone would push the first line off the screen. */
static void say_what_else(struct overview *overview)
{
    const tld_profile *profile = overview->profile;
    const bool has_operators = any_knows_operators(profile);
    const bool is_capture = overview->results->run->stream.has_metadata;
    struct sentence sentence = {&overview->out, overview->style};
    if (profile->traits.is_summary && profile->layers.count > 0) {
        tld_put(&overview->out, is_markdown(overview) ? "\n" : "");
        sentence_add(&sentence, "More: -t layers, layer-kernels");
        sentence_end(&sentence);
    }
    if (profile->inferences.count == 0 || profile->layers.count == 0 ||
        profile->settled_spans == 0 || used_lines(overview) + 1 == screen_height(overview))
        return;
    tld_put(&overview->out, is_markdown(overview) ? "\n" : "");
    sentence_add(&sentence, has_operators ? "More: -t operators, tail" : "More: -t tail");
    if (profile->kernels.items.count > 0)
        sentence_add(&sentence, "kernels, layer-kernels");
    if (!is_capture)
        sentence_add(&sentence, "stages");
    sentence_add(&sentence, "-f html");
    if (is_capture && !any_has_shapes(profile))
        sentence_add(&sentence, "--details PROFILE for %s",
                     has_operators ? "shapes and MACs" : "operators and MACs");
    sentence_end(&sentence);
}

static size_t count_counter_lines(const tld_profile *profile)
{
    size_t rows = 0;
    for (size_t i = 0; i < profile->series.count; i++)
        rows += counter_says_something(&profile->series.at[i]);
    return rows ? TITLED_FRAME + rows : 0;
}

static tld_status print_all(struct overview *overview, const tld_id *ranked)
{
    (void)write_report_lead(&overview->out, overview->results);
    overview->reserved = LAST_LINES + count_counter_lines(overview->profile);
    TLD_TRY(print_heaviest(overview, ranked));
    TLD_TRY(print_regions(overview, ranked));
    const size_t kernels = is_markdown(overview)
                               ? MARKDOWN_KERNELS
                               : (size_t)tld_subtract_capped(free_lines(overview), TITLED_FRAME);
    TLD_TRY(print_table(overview, &kernels_table, "Kernels, over the whole run", NULL, kernels));
    TLD_TRY(print_table(overview, &counter_totals_table, "Counters", is_telling_counter, SIZE_MAX));
    say_what_else(overview);
    return overview->text.failed ? TLD_E_MEMORY : tld_writer_flush(&overview->out);
}

tld_status write_overview(tld_writer *out, const struct results *results)
{
    struct overview *overview = overview_new(out, results);
    if (!overview)
        return TLD_E_MEMORY;
    tld_id *ranked = tld_rank_layers(overview->profile, tld_typical_weight);
    const tld_status status = ranked ? print_all(overview, ranked) : TLD_E_MEMORY;
    free(ranked);
    overview_free(overview);
    return status;
}
