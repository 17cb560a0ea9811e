/* The two formats that people read: plain aligned columns, and Markdown. */
#include "base/escape.h"
#include "table/cell.h"
#include "table/grid.h"

enum {
    LONGEST_CELL = TLD_DISPLAY_SIZE + 2 * TLD_WIDEST_CELL,
    LONGEST_LINE = TLD_MAX_COLUMNS * LONGEST_CELL,
    SHORT_RUN = 32
};
_Static_assert((int)LONGEST_LINE < (int)TLD_WRITER_SIZE, "a line is written in one piece");

/* Writes spaces, perhaps more than `count`: a memset() of a fixed size needs no call. */
static char *pad(char *at, size_t count)
{
    if (count <= SHORT_RUN)
        memset(at, ' ', SHORT_RUN);
    else
        memset(at, ' ', count);
    return at + count;
}

static char *put_short(char *at, const char *text)
{
    while (*text)
        *at++ = *text++;
    return at;
}

static bool is_left_aligned(tld_column_type type)
{
    return type == TLD_COLUMN_TEXT || type == TLD_COLUMN_PERCENT;
}

static char *put_text(char *at, tld_grid *grid, const tld_grid_column *column, const char *text)
{
    const size_t width = column->width;
    const tld_text_metrics metrics = tld_grid_text_metrics(grid, text);
    if (metrics.plain && metrics.width <= width) {
        memcpy(at, text, metrics.width);
        return pad(at + metrics.width, width - metrics.width);
    }
    /* Combining marks count against the limit but take no room, so text that fits gets no limit. */
    const tld_display display =
        metrics.width <= width
            ? tld_display_text(at, text, TLD_WIDEST_CELL, grid->markdown)
            : tld_display_text(at, tld_short_form_of(&column->short_forms, text), width, false);
    return pad(display.end, width - display.width);
}

static char *put_cell(char *at, tld_grid *grid, const tld_grid_column *column, const tld_cell *cell)
{
    if (!cell->present)
        return pad(at, column->width);
    if (column->type == TLD_COLUMN_TEXT)
        return put_text(at, grid, column, cell->text);
    if (column->type == TLD_COLUMN_NUMBER || column->type == TLD_COLUMN_GUID) {
        const unsigned digits = tld_count_digits(cell->number);
        return tld_format_counted(pad(at, column->width - digits), cell->number, digits);
    }

    char shown[TLD_DISPLAY_SIZE];
    const tld_display display = tld_display_number(shown, column->type, cell);
    const size_t size = (size_t)(display.end - shown);
    const size_t spare = column->width - display.width;
    const size_t before = is_left_aligned(column->type) ? 0 : spare;
    memcpy(pad(at, before), shown, size);
    return pad(at + before + size, spare - before);
}

static char *put_heading(char *at, const tld_grid_column *column)
{
    const size_t length = TLD_MIN(tld_heading_length(column->column), column->width);
    const size_t before = is_left_aligned(column->type) ? 0 : column->width - length;
    memcpy(pad(at, before), column->column->name, length);
    return pad(at + before + length, column->width - length - before);
}

static char *put_rule(char *at, const tld_grid *grid, const tld_grid_column *column)
{
    if (column->column->flags & TLD_COLUMN_PROSE && column == &grid->columns[grid->count - 1] &&
        !grid->markdown)
        return put_short(at, "-------");
    memset(at, '-', column->width);
    if (grid->markdown && !is_left_aligned(column->type))
        at[column->width - 1] = ':';
    return at + column->width;
}

enum line {
    HEADINGS,
    RULE,
    CELLS
};

TLD_INLINE char *put_item(char *at, tld_grid *grid, const tld_grid_column *column, enum line line,
                          const tld_cell *cells)
{
    if (line == CELLS)
        return put_cell(at, grid, column, &cells[column->index]);
    return line == RULE ? put_rule(at, grid, column) : put_heading(at, column);
}

/* A page can wrap a long text, so it is given whole, even if the source's columns go ragged. */
static void put_markdown_line(tld_writer *out, tld_grid *grid, enum line line,
                              const tld_cell *cells)
{
    for (size_t i = 0; i < grid->count; i++) {
        const tld_grid_column *column = &grid->columns[i];
        const bool has_text =
            line == CELLS && column->type == TLD_COLUMN_TEXT && cells[column->index].present;
        const char *text = has_text ? cells[column->index].text : "";
        tld_put(out, "| ");
        if (tld_grid_text_metrics(grid, text).width > column->width)
            tld_put_prose(out, text, true);
        else
            out->at = put_item(tld_writer_room(out, LONGEST_CELL), grid, column, line, cells);
        tld_put_char(out, ' ');
    }
    tld_put(out, "|\n");
}

/* Or NULL, if the row has none. */
static const char *last_text(const tld_grid *grid, const tld_cell *cells)
{
    const tld_cell *cell = &cells[grid->columns[grid->count - 1].index];
    return cell->present && *cell->text ? cell->text : NULL;
}

TLD_INLINE void put_line(tld_writer *out, tld_grid *grid, enum line line, const tld_cell *cells)
{
    if (grid->markdown) {
        put_markdown_line(out, grid, line, cells);
        return;
    }
    const char *prose = line == CELLS && grid->ends_in_long_prose ? last_text(grid, cells) : NULL;
    char *const start = tld_writer_room(out, grid->count * LONGEST_CELL + 2);
    char *at = start;
    for (size_t i = 0; i < grid->count - (prose != NULL); i++)
        at = pad(put_item(at, grid, &grid->columns[i], line, cells), TLD_COLUMN_GAP);
    if (prose) {
        out->at = at;
        tld_put_prose(out, prose, false);
        tld_put_char(out, '\n');
        return;
    }
    while (at > start && at[-1] == ' ')
        at--;
    *at++ = '\n';
    out->at = at;
}

static void set_style(tld_printer *printer, const char *escape)
{
    if (printer->flags & TLD_PRINT_COLOR && printer->format == TLD_FORMAT_TABLE)
        tld_put(&printer->out, escape);
}

static void put_title(tld_printer *printer, const tld_schema *schema)
{
    const char *title = schema->title ? schema->title : schema->name;
    const bool markdown = printer->format == TLD_FORMAT_MARKDOWN;
    set_style(printer, "\033[1m");
    tld_put(&printer->out, markdown ? "### " : "");
    tld_put_visible(&printer->out, title, strlen(title));
    set_style(printer, "\033[0m");
    tld_put(&printer->out, markdown ? "\n\n" : "\n");
}

void tld_print_aligned(tld_printer *printer, const tld_listing *listing)
{
    tld_writer *out = &printer->out;
    tld_grid grid;
    const tld_status status = tld_grid_measure(&grid, printer, listing);
    if (out->status == TLD_OK)
        out->status = status;
    if (printer->tables)
        tld_put_char(out, '\n');
    if (printer->flags & TLD_PRINT_TITLES)
        put_title(printer, listing->view->schema);
    if (!(printer->flags & TLD_PRINT_NO_HEADER)) {
        put_line(out, &grid, HEADINGS, NULL);
        set_style(printer, "\033[2m");
        put_line(out, &grid, RULE, NULL);
        set_style(printer, "\033[0m");
    }

    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < listing->count && out->status == TLD_OK; i++) {
        tld_fetch_listed(listing, i, grid.wanted, cells);
        put_line(out, &grid, CELLS, cells);
        if (grid.has_prose && cells[grid.prose].present)
            tld_put_paragraph(out, cells[grid.prose].text, 0, printer->width);
    }
    tld_grid_free(&grid);
}
