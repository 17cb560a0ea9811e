/* A trend's layers for people: a row each, with a column for each run or else a sparkline. */
#include <stdlib.h>

#include "base/number.h"
#include "compare/trend.h"
#include "export/exports.h"
#include "export/trend/sparkline.h"
#include "table/display.h"

enum {
    USUAL_ROWS = 15, /* of the layers that have not changed */
    USUAL_WIDTH = 80,
    MOST_RUN_COLUMNS = 12,
    /* Widths, each with the gap that follows it. */
    NAME_WIDTH = 22,
    TIME_WIDTH = 9,
    NETWORK_WIDTH = 9,
    VERDICT_WIDTH = 12,
    FEWEST_BARS = 8
};

struct row {
    const struct track *track;
    double weight; /* its time in the last run that has one */
    const char *sparkline;
};

struct sheet {
    const struct trend *trend;
    TLD_ARRAY(struct row) rows;
    size_t left_out;
    size_t bars; /* 0 if every run has a column; otherwise only the first and the last do */
    tld_column columns[TLD_MAX_COLUMNS];
    size_t column_count;
    tld_arena text;
};

static double latest_time(const struct track *track)
{
    for (size_t i = track->points.count; i-- > 0;)
        if (!isnan(track->points.at[i].median))
            return track->points.at[i].median;
    return -1;
}

/* The networks come first, and then the layers from the heaviest. */
static int compare_rows(const void *first, const void *second)
{
    const struct row *a = first;
    const struct row *b = second;
    if (!a->track->layer != !b->track->layer)
        return a->track->layer ? 1 : -1;
    if (a->track->layer && a->weight != b->weight)
        return TLD_ORDER(b->weight, a->weight);
    return TLD_ORDER(a->track, b->track);
}

static tld_status add_rows(struct sheet *sheet, const track_list *tracks)
{
    for (size_t i = 0; i < tracks->count; i++) {
        const struct row row = {&tracks->at[i], latest_time(&tracks->at[i])};
        if ((row.track->layer || row.weight >= 0) && !TLD_APPEND(sheet->rows, row))
            return TLD_E_MEMORY;
    }
    return TLD_OK;
}

static bool has_changed(const struct trend *trend, const struct track *track)
{
    const struct point *last = point_in_run(track, trend->run_count - 1);
    return (last && (last->verdict == VERDICT_SLOWER || last->verdict == VERDICT_FASTER ||
                     last->verdict == VERDICT_OTHER_COUNT)) ||
           has_stepped(trend, track);
}

/* Unless the user sets a limit, a light layer is shown only if it has changed. */
static void choose_rows(struct sheet *sheet, size_t limit)
{
    size_t kept = 0;
    size_t rank = 0;
    qsort(sheet->rows.at, sheet->rows.count, sizeof *sheet->rows.at, compare_rows);
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct track *track = sheet->rows.at[i].track;
        rank += track->layer != NULL;
        if (limit == SIZE_MAX ? rank <= USUAL_ROWS || has_changed(sheet->trend, track)
                              : rank <= limit)
            sheet->rows.at[kept++] = sheet->rows.at[i];
    }
    sheet->left_out = sheet->rows.count - kept;
    sheet->rows.count = kept;
}

static const char *name_of(const struct track *track)
{
    return track->layer ? track->layer->label : track->number ? "(inference)" : "(all regions)";
}

static bool has_networks(const struct sheet *sheet)
{
    return sheet->trend->networks.count > 1;
}

static size_t count_bars(const struct sheet *sheet, size_t width)
{
    size_t name_width = 0;
    for (size_t i = 0; i < sheet->rows.count; i++)
        name_width = TLD_MAX(name_width, strlen(name_of(sheet->rows.at[i].track)) + 2);
    const size_t fixed =
        TLD_MIN(name_width, NAME_WIDTH) + VERDICT_WIDTH + (has_networks(sheet) ? NETWORK_WIDTH : 0);
    const size_t room = width - TLD_MIN(width, fixed);
    const size_t runs = sheet->trend->run_count;
    if (runs <= 2 || runs <= TLD_MIN(room / TIME_WIDTH, MOST_RUN_COLUMNS))
        return 0;
    const size_t beside = (size_t)2 * TIME_WIDTH + 2;
    return TLD_MAX(room, beside + FEWEST_BARS) - beside;
}

static bool has_column(const struct sheet *sheet, size_t run)
{
    return sheet->bars == 0 || run == 0 || run + 1 == sheet->trend->run_count;
}

static void add_column(struct sheet *sheet, const char *name, tld_column_type type, unsigned flags)
{
    sheet->columns[sheet->column_count++] = (tld_column){name, type, flags};
}

static void add_columns(struct sheet *sheet)
{
    add_column(sheet, "network", TLD_COLUMN_NUMBER, has_networks(sheet) ? 0 : DETAIL);
    add_column(sheet, "layer", TLD_COLUMN_TEXT, 0);
    add_column(sheet, "trend", TLD_COLUMN_TEXT, sheet->bars ? 0 : DETAIL);
    for (size_t run = 0; run < sheet->trend->run_count; run++) {
        if (!has_column(sheet, run))
            continue;
        char heading[TLD_NUMBER_SIZE];
        *tld_format_number(stpcpy(heading, "run "), run + 1) = '\0';
        add_column(sheet, tld_arena_string(&sheet->text, heading), TLD_COLUMN_DURATION, 0);
    }
    const unsigned hidden = sheet->trend->run_count > 1 ? 0 : DETAIL;
    add_column(sheet, "ratio", TLD_COLUMN_REAL, hidden | LESSER);
    add_column(sheet, "verdict", TLD_COLUMN_TEXT, hidden);
}

/* In the order of add_columns(). */
static void fill_row(const void *source, size_t index, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    const struct sheet *sheet = source;
    const struct row *row = &sheet->rows.at[index];
    const struct point *point = NULL;
    *cells++ = tld_ordinal_cell(row->track->number);
    *cells++ = tld_text_cell(name_of(row->track));
    *cells++ = tld_text_cell(row->sparkline);
    for (size_t run = 0; run < sheet->trend->run_count; run++) {
        if (!has_column(sheet, run))
            continue;
        point = point_in_run(row->track, run);
        *cells++ = time_cell(point ? point->median : NAN);
    }
    *cells++ = tld_real_cell(point ? point->ratio : NAN);
    *cells = tld_text_cell(point ? verdict_name(point->verdict) : NULL);
}

static tld_status lay_out(struct sheet *sheet, const struct selection *style)
{
    TLD_TRY(add_rows(sheet, &sheet->trend->networks));
    TLD_TRY(add_rows(sheet, &sheet->trend->layers));
    if (sheet->rows.count > 0)
        choose_rows(sheet, style->limit);
    sheet->bars = count_bars(sheet, style->width ? style->width : USUAL_WIDTH);
    add_columns(sheet);
    for (size_t i = 0; sheet->bars && i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        row->sparkline = sparkline(row->track, sheet->trend->run_count, sheet->bars, &sheet->text);
        sheet->text.failed |= !row->sparkline;
    }
    return sheet->text.failed ? TLD_E_MEMORY : TLD_OK;
}

static tld_status print(tld_writer *out, const struct sheet *sheet, const struct selection *style)
{
    const char *title =
        sheet->trend->runs->by_means
            ? "Layers: means, under the median inference, and the last run against the first"
            : "Layers: medians, and the last run against the first; verdicts allow for drift";
    const tld_schema schema = {"layers", sheet->columns, sheet->column_count, title};
    const tld_rows rows = {sheet->rows.count, fill_row, sheet};
    TLD_TRY(print_in_style(out, style, style->flags, &schema, &rows));
    if (sheet->left_out > 0)
        tld_putf(out, "%s%zu lighter %s left out; -t layers lists them all.\n",
                 style->format == TLD_FORMAT_MARKDOWN ? "\n" : "", sheet->left_out,
                 sheet->left_out == 1 ? "layer is" : "layers are");
    tld_put_char(out, '\n');
    return TLD_OK;
}

tld_status write_trend_sheet(tld_writer *out, const struct results *results)
{
    struct sheet sheet = {results->trend};
    tld_status status = lay_out(&sheet, results->selection);
    if (status == TLD_OK && sheet.rows.count > 0)
        status = print(out, &sheet, results->selection);
    free(sheet.rows.at);
    tld_arena_free(&sheet.text);
    return status;
}
