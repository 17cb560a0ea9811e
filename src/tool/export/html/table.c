/* A number's cell keeps its exact value in data-value, which report.js sorts by. */
#include "export/html/table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "export/html/names.h"
#include "export/markup.h"
#include "profile/stats.h"
#include "table/display.h"

enum {
    SMALLEST_FOLD = 3 /* rows; a fold of fewer would save no room */
};

/* Rows that are hidden until the reader asks for them. */
struct fold {
    const char *kind; /* the class of its rows, and of its check box */
    size_t count;
    tld_cell time;
    tld_cell share;
};

/* What is settled about a table before it is written. */
struct layout {
    const struct html_table *table;
    tld_writer *out;
    bool says_something[HTML_MAX_COLUMNS];
    size_t name; /* these three are columns, or HTML_MAX_COLUMNS if there is none */
    size_t main;
    size_t share;
    double largest_share; /* at which a bar is full */
    size_t unfolded;      /* rows other than constants that are yet to show */
    struct fold rest;
    struct fold constants;
    struct html_names names;
};

static bool same_cells(tld_column_type type, const tld_cell *a, const tld_cell *b)
{
    return a->present == b->present && (!a->present || tld_compare_cells(type, a, b) == 0);
}

static bool says_something(const struct layout *layout, size_t c)
{
    const struct html_table *table = layout->table;
    const struct html_column *column = &table->columns[c];
    const tld_cell *first = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const tld_cell *cells = table->rows.at[i].cells;
        if (!cells[c].present)
            continue;
        first = first ? first : &cells[c];
        const tld_cell *known = column->role == HTML_CONTEXT  ? first
                                : column->role == HTML_SPREAD ? &cells[layout->main]
                                                              : &TLD_NO_CELL;
        if (!same_cells(column->type, &cells[c], known))
            return true;
    }
    return column->role == HTML_NAME;
}

static void choose_columns(struct layout *layout)
{
    const struct html_table *table = layout->table;
    layout->name = layout->main = layout->share = HTML_MAX_COLUMNS;
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].role == HTML_NAME)
            layout->name = c;
        if (table->columns[c].role == HTML_MAIN)
            layout->main = c;
        if (table->columns[c].type == TLD_COLUMN_PERCENT)
            layout->share = c;
    }
    for (size_t c = 0; c < table->column_count; c++)
        layout->says_something[c] = says_something(layout, c);
}

static tld_cell cell_at(const struct html_row *row, size_t column)
{
    return column < HTML_MAX_COLUMNS ? row->cells[column] : TLD_NO_CELL;
}

static bool folds_as_constant(const struct html_table *table, size_t index)
{
    const tld_layer *layer = table->rows.at[index].layer;
    return table->folds_constants && layer && tld_same_text(layer->op_type, "Constant");
}

static tld_status survey_rows(struct layout *layout)
{
    const struct html_table *table = layout->table;
    size_t others = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const tld_cell share = cell_at(&table->rows.at[i], layout->share);
        const tld_cell name = cell_at(&table->rows.at[i], layout->name);
        if (share.present)
            layout->largest_share = TLD_MAX(layout->largest_share, share.real);
        if (name.present)
            TLD_TRY(html_names_add(&layout->names, name.text));
        others += !folds_as_constant(table, i);
    }
    const bool folds = table->unfolded > 0 && others >= table->unfolded + SMALLEST_FOLD;
    layout->unfolded = folds ? table->unfolded : others;
    return html_names_fit(&layout->names, table->limit * HTML_NAME_BYTES);
}

static bool is_shown(const struct layout *layout, size_t c)
{
    return layout->says_something[c] && layout->table->columns[c].role != HTML_FACT;
}

static void put_headings(const struct layout *layout)
{
    const struct html_table *table = layout->table;
    tld_put(layout->out, "<thead><tr>");
    for (size_t c = 0; c < table->column_count; c++) {
        const bool is_text = table->columns[c].type == TLD_COLUMN_TEXT;
        if (is_shown(layout, c))
            tld_putf(layout->out, "<th%s>%s</th>",
                     c == layout->name ? " class=name"
                     : is_text         ? " class=text"
                                       : "",
                     table->columns[c].heading);
    }
    tld_put(layout->out, "</tr></thead>\n");
}

static size_t bytes_for(const struct html_column *column)
{
    return column->holds_names ? HTML_NAME_BYTES : HTML_WORD_BYTES;
}

static void put_facts(const struct layout *layout, const struct html_row *row)
{
    const struct html_table *table = layout->table;
    bool any = false;
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].role != HTML_FACT || !row->cells[c].present)
            continue;
        tld_put(layout->out, any ? table->columns[c].heading : "<small>");
        html_text(layout->out, row->cells[c].text, bytes_for(&table->columns[c]));
        any = true;
    }
    tld_put(layout->out, any ? "</small>" : "");
}

static void put_name(const struct layout *layout, const struct html_row *row)
{
    const struct html_table *table = layout->table;
    const tld_cell *cell = &row->cells[layout->name];
    const char *name = cell->present ? cell->text : table->unnamed;
    const unsigned depth = row->layer ? html_depth(table->section->profile, row->layer) : 0;
    const bool is_long = html_name_is_long(name);
    const bool opens = is_long || table->put_inside;
    tld_writer *out = layout->out;
    tld_put(out, "<td class=name");
    if (depth > 0)
        tld_putf(out, " style=--depth:%u", depth);
    tld_put(out, opens ? "><details><summary><b>" : "><b>");
    if (!html_short_name(out, &layout->names, name) && row->layer)
        tld_putf(out, " #%" PRIu32, row->layer->index);
    tld_put(out, opens ? "</b></summary>" : "</b>");
    if (is_long) {
        tld_put(out, "<p>");
        html_text(out, name, layout->names.whole_bytes);
        tld_put(out, "</p>");
    }
    if (table->put_inside)
        table->put_inside(table, row);
    tld_put(out, opens ? "</details>" : "");
    put_facts(layout, row);
    tld_put(out, "</td>");
}

static void put_share(const struct layout *layout, const struct html_row *row)
{
    tld_writer *out = layout->out;
    const double share = row->cells[layout->share].real;
    tld_put(out, "<td class=share data-value=");
    tld_put_real(out, share, 6);
    tld_putf(out,
             "><span><i class=c%u style=width:", html_colour(layout->table->section, row->layer));
    tld_put_real(out, share > 0 ? 100 * share / layout->largest_share : 0, 1);
    tld_put(out, "%></i></span>");
    tld_put_real(out, share, 1);
    tld_put(out, "%</td>");
}

static void put_cell(tld_writer *out, const struct html_column *column, const tld_cell *cell)
{
    const tld_column_type type = column->type;
    char text[TLD_DISPLAY_SIZE];
    if (type == TLD_COLUMN_TEXT) {
        tld_put(out, "<td class=text>");
        html_text(out, cell->present ? cell->text : "–", bytes_for(column));
    } else if (!cell->present) {
        tld_put(out, "<td>–");
    } else {
        tld_put(out, "<td");
        if (type == TLD_COLUMN_DURATION || type == TLD_COLUMN_AMOUNT)
            tld_putf(out, " data-value=%" PRIu64, cell->number);
        *tld_display_number(text, type, cell).end = '\0';
        tld_putf(out, ">%s", text);
    }
    tld_put(out, "</td>");
}

static void add_to_fold(const struct layout *layout, struct fold *fold, const struct html_row *row)
{
    const tld_cell time = cell_at(row, layout->main);
    const tld_cell share = cell_at(row, layout->share);
    fold->count++;
    if (time.present)
        fold->time = tld_number_cell(tld_add_capped(fold->time.number, time.number));
    if (share.present)
        fold->share = tld_real_cell(fold->share.real + share.real);
}

static void put_row(struct layout *layout, size_t index)
{
    const struct html_table *table = layout->table;
    const struct html_row *row = &table->rows.at[index];
    struct fold *fold = folds_as_constant(table, index) ? &layout->constants
                        : layout->unfolded == 0         ? &layout->rest
                                                        : NULL;
    if (fold) {
        add_to_fold(layout, fold, row);
        tld_putf(layout->out, "<tr class=%s>", fold->kind);
    } else {
        layout->unfolded--;
        tld_put(layout->out, "<tr>");
    }
    for (size_t c = 0; c < table->column_count; c++) {
        if (c == layout->name)
            put_name(layout, row);
        else if (c == layout->share && row->cells[c].present)
            put_share(layout, row);
        else if (is_shown(layout, c))
            put_cell(layout->out, &table->columns[c], &row->cells[c]);
    }
    tld_put(layout->out, "</tr>\n");
}

/* The style sheet shows the fold's rows while its box is checked. */
static void put_fold(tld_writer *out, const struct fold *fold, const char *more, const char *noun)
{
    if (fold->count == 0)
        return;
    tld_putf(out, "<label class=fold><input type=checkbox class=%s> Show %zu %s%s%s", fold->kind,
             fold->count, more, noun, tld_plural(fold->count));
    if (fold->time.present && fold->share.present) {
        tld_putf(out, " <small>%s in all, ", tld_duration_text(fold->time.number).text);
        tld_put_real(out, fold->share.real, 1);
        tld_put(out, "%</small>");
    }
    tld_put(out, "</label>\n");
}

static void put_title(tld_writer *out, const struct html_table *table)
{
    if (!table->title)
        tld_put(out, "<details class=table><summary>Values</summary>\n");
    else if (table->remark)
        tld_putf(out, "<div class=table><h3>%s <small>%s</small></h3>\n", table->title,
                 table->remark);
    else
        tld_putf(out, "<div class=table><h3>%s</h3>\n", table->title);
}

static void put_laid_out(struct layout *layout)
{
    const struct html_table *table = layout->table;
    tld_writer *out = layout->out;
    put_title(out, table);
    tld_putf(out, "<div class=scroll><table class=%s aria-label=\"%s\">\n", table->kind,
             table->title ? table->title : "Values");
    put_headings(layout);
    tld_put(out, "<tbody>\n");
    for (size_t i = 0; i < table->rows.count; i++)
        put_row(layout, i);
    tld_put(out, "</tbody></table></div>\n");
    put_fold(out, &layout->rest, "more ", table->noun);
    put_fold(out, &layout->constants, "", "constant");
    html_left_out(out, table->rows.count, table->offered, table->noun,
                  ", from the end of this order");
    tld_put(out, table->title ? "</div>\n" : "</details>\n");
}

tld_status html_put_table(struct html_table *table)
{
    struct layout layout = {table, table->section->out, .rest = {"rest"},
                            .constants = {"constant"}};
    choose_columns(&layout);
    const tld_status status = table->failed ? TLD_E_MEMORY : survey_rows(&layout);
    if (status == TLD_OK && table->rows.count > 0)
        put_laid_out(&layout);
    html_names_free(&layout.names);
    free(table->rows.at);
    return status;
}
