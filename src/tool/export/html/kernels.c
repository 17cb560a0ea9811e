#include "export/html/kernels.h"

#include <inttypes.h>
#include <stdlib.h>

#include "export/html/table.h"
#include "profile/stats.h"

enum {
    TOP_ROWS = 8 /* that show at first */
};

/* A use is a kernel in one layer. */
enum {
    USE_INDEX,
    USE_LAYER,
    USE_KERNEL,
    USE_SHARE,
    USE_TIME,
    USE_RUNS
};

static const struct html_column use_columns[] = {
    [USE_INDEX] = {"#", TLD_COLUMN_NUMBER, HTML_PLAIN, "index"},
    [USE_LAYER] = {"Layer", TLD_COLUMN_TEXT, HTML_NAME, "layer"},
    [USE_KERNEL] = {"", TLD_COLUMN_TEXT, HTML_FACT, "kernel", .holds_names = true},
    [USE_SHARE] = {"Share", TLD_COLUMN_PERCENT},
    [USE_TIME] = {"Median", TLD_COLUMN_DURATION, HTML_MAIN, "median_ns"},
    [USE_RUNS] = {"Runs", TLD_COLUMN_NUMBER, HTML_CONTEXT, "count"},
};

enum {
    KERNEL_NAME,
    KERNEL_SHARE,
    KERNEL_TIME,
    KERNEL_LAYERS
};

static const struct html_column kernel_columns[] = {
    [KERNEL_NAME] = {"Kernel", TLD_COLUMN_TEXT, HTML_NAME},
    [KERNEL_SHARE] = {"Share", TLD_COLUMN_PERCENT},
    [KERNEL_TIME] = {"Median", TLD_COLUMN_DURATION, HTML_MAIN},
    [KERNEL_LAYERS] = {"Layers", TLD_COLUMN_NUMBER},
};

/* A kernel can run several times in an inference, or in few of them, as when it packs weights. */
static void scale_to_one_inference(struct html_table *uses)
{
    uint64_t whole = 0;
    for (struct html_row *use = uses->rows.at; use < uses->rows.at + uses->rows.count; use++) {
        const uint64_t passes = TLD_MAX(use->layer->time.count, 1);
        const tld_cell count = use->cells[USE_RUNS];
        const uint64_t runs = count.present ? (count.number + passes / 2) / passes : 1;
        uint64_t *time = &use->cells[USE_TIME].number;
        if (__builtin_mul_overflow(*time, runs, time))
            *time = UINT64_MAX;
        use->cells[USE_RUNS].number = runs;
        whole = tld_add_capped(whole, *time);
    }
    for (struct html_row *use = uses->rows.at; use < uses->rows.at + uses->rows.count; use++)
        if (use->cells[USE_TIME].present)
            use->cells[USE_SHARE] =
                tld_real_cell(tld_percentage(use->cells[USE_TIME].number, whole));
}

static int by_kernel(const void *left, const void *right)
{
    return strcmp(((const struct html_row *)left)->cells[USE_KERNEL].text,
                  ((const struct html_row *)right)->cells[USE_KERNEL].text);
}

static int by_kernel_and_layer(const void *left, const void *right)
{
    const struct html_row *a = left;
    const struct html_row *b = right;
    const int order = by_kernel(a, b);
    return order ? order : TLD_ORDER(a->layer, b->layer);
}

/* A summary has a row for each time that a layer runs a kernel. Sorts them, and makes those one. */
static void merge_repeats(struct html_table *uses)
{
    struct html_row *kept = uses->rows.at;
    qsort(uses->rows.at, uses->rows.count, sizeof *kept, by_kernel_and_layer);
    for (const struct html_row *use = kept + 1; use < uses->rows.at + uses->rows.count; use++) {
        if (by_kernel_and_layer(kept, use) != 0) {
            *++kept = *use;
            continue;
        }
        tld_cell *sum = kept->cells;
        sum[USE_SHARE].real += use->cells[USE_SHARE].real;
        sum[USE_TIME].number = tld_add_capped(sum[USE_TIME].number, use->cells[USE_TIME].number);
        sum[USE_RUNS].number += use->cells[USE_RUNS].number;
        kept->place = TLD_MIN(kept->place, use->place);
    }
    uses->offered = uses->rows.count = (size_t)(kept + 1 - uses->rows.at);
}

/* The uses are sorted by kernel. */
static void add_up_kernels(struct html_table *kernels, const struct html_table *uses)
{
    const struct html_row *const end = uses->rows.at + uses->rows.count;
    struct html_row sum = {0};
    for (const struct html_row *use = uses->rows.at; use < end; use++) {
        tld_cell *cells = sum.cells;
        cells[KERNEL_NAME] = use->cells[USE_KERNEL];
        cells[KERNEL_LAYERS] = tld_number_cell(cells[KERNEL_LAYERS].number + 1);
        if (use->cells[USE_TIME].present) {
            cells[KERNEL_SHARE] =
                tld_real_cell(cells[KERNEL_SHARE].real + use->cells[USE_SHARE].real);
            cells[KERNEL_TIME] = tld_number_cell(
                tld_add_capped(cells[KERNEL_TIME].number, use->cells[USE_TIME].number));
        }
        if (use + 1 == end || by_kernel(use, use + 1) != 0) {
            html_add_row(kernels, &sum);
            sum = (struct html_row){0};
        }
    }
}

static void put_layers_of(const struct html_table *kernels, const struct html_row *kernel)
{
    const struct html_table *uses = kernels->user;
    tld_writer *out = kernels->section->out;
    uint64_t unlisted = kernel->cells[KERNEL_LAYERS].number;
    tld_put(out, "<ul>");
    for (const struct html_row *use = uses->rows.at; use < uses->rows.at + uses->rows.count;
         use++) {
        if (strcmp(use->cells[USE_KERNEL].text, kernel->cells[KERNEL_NAME].text) != 0)
            continue;
        tld_put(out, "<li>");
        html_label(out, use->layer);
        if (use->cells[USE_TIME].present)
            tld_putf(out, " <small>%s</small>",
                     tld_duration_text(use->cells[USE_TIME].number).text);
        tld_put(out, "</li>");
        unlisted--;
    }
    if (unlisted > 0)
        tld_putf(out, "<li>%" PRIu64 " lighter layer%s, left out</li>", unlisted,
                 tld_plural(unlisted));
    tld_put(out, "</ul>");
}

static tld_status put_tables(struct html_table *uses)
{
    const struct html_section *section = uses->section;
    const bool is_timed = uses->rows.at[0].cells[USE_TIME].present;
    struct html_table kernels = {
        section,
        "kernels",
        kernel_columns,
        TLD_COUNT(kernel_columns),
        .title = "Kernels",
        .remark = is_timed ? "by their medians in one inference; open one for its layers"
                           : "open one for its layers",
        .noun = "kernel",
        .limit = SIZE_MAX,
        .unfolded = TOP_ROWS,
        .put_inside = put_layers_of,
        .user = uses};
    uses->remark = is_timed ? "by median time in one inference" : "their times are not known";
    scale_to_one_inference(uses);
    merge_repeats(uses);
    add_up_kernels(&kernels, uses);
    html_rank_rows(&kernels, HTML_MAX_ROWS);
    html_rank_rows(uses, HTML_MAX_LAYER_KERNELS / section->network_count);
    const tld_status status = html_put_table(&kernels);
    return html_put_table(uses) == TLD_OK ? status : TLD_E_MEMORY;
}

tld_status html_kernels(const struct html_section *section)
{
    struct html_table uses = {section,
                              "layer-kernels",
                              use_columns,
                              TLD_COUNT(use_columns),
                              .title = "Kernels of each layer",
                              .noun = "row",
                              .limit = SIZE_MAX,
                              .unfolded = TOP_ROWS};
    struct rows rows;
    TLD_TRY(rows_open(&rows, &layer_kernels_table, section->results, true));
    html_read_rows(&uses, &rows);
    const tld_status status = uses.rows.count > 0 ? put_tables(&uses) : html_put_table(&uses);
    return rows_close(&rows) == TLD_OK ? status : TLD_E_MEMORY;
}
