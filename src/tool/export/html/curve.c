#include "export/html/curve.h"

#include "export/html/table.h"

static void add_to_column(struct curve_column *column, uint64_t y)
{
    column->min = column->count > 0 ? TLD_MIN(column->min, y) : y;
    column->max = TLD_MAX(column->max, y);
    column->sum += (double)y;
    column->count++;
}

void curve_plot_point(struct curve *curve, uint64_t x, uint64_t y)
{
    struct curve_column *column =
        &curve->columns[plot_x(&curve->plot, (double)x) / CURVE_COLUMN_WIDTH];
    curve->merged |= column->count > 0;
    add_to_column(column, y);
}

void curve_list_value(struct curve *curve, uint64_t x, uint64_t y)
{
    const size_t group_size = (curve->point_count - 1) / HTML_MAX_ROWS + 1;
    struct curve_group *group = &curve->groups[curve->added++ / group_size];
    group->first_x = group->y.count > 0 ? TLD_MIN(group->first_x, x) : x;
    group->last_x = TLD_MAX(group->last_x, x);
    add_to_column(&group->y, y);
}

static tld_cell coordinate_cell(const struct coordinate *coordinate, uint64_t value)
{
    return tld_is_real(coordinate->type) ? tld_real_cell((double)value * coordinate->multiplier)
                                         : tld_number_cell(value);
}

tld_status curve_put_values(const struct html_section *section, const struct curve *curve,
                            struct coordinate x, struct coordinate y)
{
    const bool grouped = curve->point_count > HTML_MAX_ROWS;
    const struct html_column columns[] = {
        {x.heading, x.type},
        {"To", x.type},
        {grouped ? "Min" : y.heading, y.type},
        {"Mean", y.type == TLD_COLUMN_DURATION ? y.type : TLD_COLUMN_REAL},
        {"Max", y.type}};
    struct html_table table = {section, "values", columns, TLD_COUNT(columns),
                               .limit = HTML_MAX_ROWS};
    for (size_t i = 0; i < HTML_MAX_ROWS && curve->groups[i].y.count > 0; i++) {
        const struct curve_group *group = &curve->groups[i];
        const double mean = group->y.sum / (double)group->y.count;
        struct html_row row = {
            {[0] = coordinate_cell(&x, group->first_x), [2] = coordinate_cell(&y, group->y.min)}};
        if (grouped) {
            row.cells[1] = coordinate_cell(&x, group->last_x);
            row.cells[3] = y.type == TLD_COLUMN_DURATION
                               ? tld_number_cell((uint64_t)TLD_MIN(mean, 0x1p63))
                               : tld_real_cell(mean * y.multiplier);
            row.cells[4] = coordinate_cell(&y, group->y.max);
        }
        html_add_row(&table, &row);
    }
    return html_put_table(&table);
}

static void put_means(const struct curve *curve)
{
    tld_writer *out = curve->plot.out;
    tld_put(out, "<polyline class=mean points=\"");
    for (int i = 0; i < CURVE_COLUMNS; i++) {
        const struct curve_column *column = &curve->columns[i];
        if (column->count > 0)
            tld_putf(out, "%d,%d ", i * CURVE_COLUMN_WIDTH,
                     plot_y(&curve->plot, column->sum / (double)column->count));
    }
    tld_put(out, "\"/>\n");
}

/* A stroke from each column's least value to its greatest, which for one point is a dot. */
static void put_extremes(const struct curve *curve)
{
    const struct plot *plot = &curve->plot;
    tld_putf(plot->out, "<path class=%s d=\"", curve->merged ? "range" : "dots");
    for (int i = 0; i < CURVE_COLUMNS; i++) {
        const struct curve_column *column = &curve->columns[i];
        if (column->count > 0)
            tld_putf(plot->out, "M%d %dV%d", i * CURVE_COLUMN_WIDTH,
                     plot_y(plot, (double)column->min), plot_y(plot, (double)column->max));
    }
    tld_put(plot->out, "\"/>\n");
}

/* A line across the chart for each column with a hole, or with a pause. Returns whether any. */
static bool put_breaks(const struct curve *curve, bool holes)
{
    bool any = false;
    for (int i = 0; i < CURVE_COLUMNS; i++) {
        if (holes ? !curve->columns[i].has_hole : !curve->columns[i].has_pause)
            continue;
        tld_putf(curve->plot.out, "<path class=%s d=\"M%d 0v%d\"><title>%s</title></path>\n",
                 holes ? "hole" : "pause", i * CURVE_COLUMN_WIDTH, CHART_HEIGHT,
                 holes ? "Data was lost here" : "A pause");
        any = true;
    }
    return any;
}

void curve_put(const struct curve *curve, const char *name)
{
    plot_open(&curve->plot, name);
    const bool has_pauses = put_breaks(curve, false);
    const bool has_holes = put_breaks(curve, true);
    put_extremes(curve);
    put_means(curve);
    plot_close(&curve->plot);
    if (has_holes)
        tld_put(curve->plot.out, "<p class=aside>A red line marks a hole: data was lost there, and "
                                 "only the inferences that arrived are numbered.</p>\n");
    if (has_pauses)
        tld_put(curve->plot.out, "<p class=aside>A dotted line marks a pause: the application was "
                                 "idle, or its timeline was off.</p>\n");
    if (curve->merged)
        tld_put(curve->plot.out, "<p class=aside>Close points are merged: the line is their mean, "
                                 "and the band their range.</p>\n");
}
