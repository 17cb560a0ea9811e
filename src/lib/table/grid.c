#include "table/grid.h"

#include "table/cell.h"

enum {
    WIDEST_INNER_TEXT = 56, /* in any column but the last */
    NARROWEST_TEXT = 20,
    NARROWEST_RULE = 3
};

tld_text_metrics tld_grid_measure_text(const tld_grid *grid, const char *text)
{
    uint16_t ascii = 0;
    while (ascii < TLD_WIDEST_CELL && text[ascii] >= ' ' && text[ascii] <= '~')
        ascii++;
    if (!text[ascii] && !grid->markdown)
        return (tld_text_metrics){text, ascii, true};

    char shown[TLD_DISPLAY_SIZE];
    const tld_display display = tld_display_text(shown, text, TLD_WIDEST_CELL, grid->markdown);
    if (display.is_cut)
        return (tld_text_metrics){text, TLD_WIDEST_CELL + 1, false};
    const size_t size = (size_t)(display.end - shown);
    const bool plain = size == display.width && strncmp(shown, text, size) == 0 && !text[size];
    return (tld_text_metrics){text, (uint16_t)display.width, plain};
}

static size_t number_width(tld_column_type type, const tld_cell *cell)
{
    char shown[TLD_DISPLAY_SIZE];
    return tld_display_number(shown, type, cell).width;
}

/* A column's extent is its widest cell or, where width only grows with the value, its largest. */
static bool grows_with_value(tld_column_type type)
{
    return type == TLD_COLUMN_NUMBER || type == TLD_COLUMN_GUID || type == TLD_COLUMN_TIMESTAMP;
}

static uint64_t extent_of(tld_grid *grid, tld_column_type type, const tld_cell *cell)
{
    if (grows_with_value(type))
        return cell->number;
    return type == TLD_COLUMN_TEXT ? tld_grid_text_metrics(grid, cell->text).width
                                   : number_width(type, cell);
}

/* Sets each width to that of the content, which is 0 for an empty column. */
static void measure_cells(tld_grid *grid, const tld_listing *listing)
{
    uint64_t extents[TLD_MAX_COLUMNS] = {0};
    uint32_t present = 0;
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    for (size_t row = 0; row < listing->count; row++) {
        tld_fetch_listed(listing, row, grid->wanted, cells);
        for (size_t i = 0; i < grid->count; i++) {
            const tld_cell *cell = &cells[grid->columns[i].index];
            if (!cell->present)
                continue;
            const uint64_t extent = extent_of(grid, grid->columns[i].type, cell);
            extents[i] = TLD_MAX(extents[i], extent);
            present |= 1U << i;
        }
    }
    for (unsigned i = 0; i < grid->count; i++) {
        tld_grid_column *column = &grid->columns[i];
        const tld_cell largest = tld_number_cell(extents[i]);
        const bool by_value = grows_with_value(column->type) && tld_wants(present, i);
        column->widest = by_value ? number_width(column->type, &largest) : (size_t)extents[i];
        column->width = TLD_MIN(column->widest, TLD_WIDEST_CELL);
    }
}

static void drop(tld_grid *grid, size_t i)
{
    grid->wanted &= ~(1U << grid->columns[i].index);
    grid->count--;
    memmove(&grid->columns[i], &grid->columns[i + 1], (grid->count - i) * sizeof grid->columns[0]);
}

static size_t excess(const tld_grid *grid, size_t screen)
{
    size_t total = 0;
    for (size_t i = 0; i < grid->count; i++)
        total += grid->columns[i].width + (i ? TLD_COLUMN_GAP : 0);
    return total > screen ? total - screen : 0;
}

static tld_grid_column *widest_text(tld_grid *grid)
{
    tld_grid_column *widest = NULL;
    for (size_t i = 0; i < grid->count; i++) {
        tld_grid_column *column = &grid->columns[i];
        const size_t floor = TLD_MAX(NARROWEST_TEXT, tld_heading_length(column->column));
        if (column->type == TLD_COLUMN_TEXT && column->width > floor &&
            (!widest || column->width > widest->width))
            widest = column;
    }
    return widest;
}

static bool is_uniform(const tld_grid_column *column, const tld_listing *listing)
{
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    const tld_cell *cell = &cells[column->index];
    tld_cell first = TLD_NO_CELL;
    for (size_t row = 0; row < listing->count; row++) {
        tld_fetch_listed(listing, row, 1U << column->index, cells);
        if (!first.present)
            first = *cell;
        else if (cell->present && tld_compare_cells(column->type, &first, cell) != 0)
            return false;
    }
    return true;
}

static void drop_to_fit(tld_grid *grid, size_t screen, const tld_listing *listing)
{
    for (size_t i = grid->count; i-- > 0 && grid->count > 1 && excess(grid, screen);)
        if (grid->columns[i].column->flags & TLD_COLUMN_CONTEXT &&
            is_uniform(&grid->columns[i], listing))
            drop(grid, i);
    for (size_t i = grid->count; i-- > 0 && grid->count > 1 && excess(grid, screen);)
        if (grid->columns[i].column->flags & TLD_COLUMN_LESSER)
            drop(grid, i);
}

static void fit_screen(tld_grid *grid, size_t screen, const tld_listing *listing)
{
    if (!listing->view->chosen)
        drop_to_fit(grid, screen, listing);
    for (tld_grid_column *column; excess(grid, screen) && (column = widest_text(grid));)
        column->width--;
}

static tld_status shorten(tld_grid *grid, tld_grid_column *column, const tld_listing *listing)
{
    tld_cell cells[TLD_MAX_COLUMNS] = {0};
    const tld_cell *cell = &cells[column->index];
    for (size_t row = 0; row < listing->count; row++) {
        tld_fetch_listed(listing, row, 1U << column->index, cells);
        if (cell->present && tld_grid_text_metrics(grid, cell->text).width > column->width)
            TLD_TRY(tld_short_forms_add(&column->short_forms, cell->text));
    }
    return tld_short_forms_make(&column->short_forms, column->width);
}

static bool is_prose(const tld_grid_column *column)
{
    return column->type == TLD_COLUMN_TEXT && column->column->flags & TLD_COLUMN_PROSE;
}

static void move_prose_under(tld_grid *grid, size_t screen)
{
    if (grid->count < 2 || !excess(grid, screen))
        return;
    const tld_grid_column *last = &grid->columns[grid->count - 1];
    grid->has_prose = is_prose(last);
    grid->prose = last->index;
    grid->count -= grid->has_prose;
}

static void fit_headings(tld_grid *grid, bool has_header)
{
    for (size_t i = 0; i < grid->count; i++) {
        tld_grid_column *column = &grid->columns[i];
        if (column->type == TLD_COLUMN_TEXT && i + 1 < grid->count)
            column->width = TLD_MIN(column->width, WIDEST_INNER_TEXT);
        if (has_header)
            column->width = TLD_MAX(column->width,
                                    TLD_MIN(tld_heading_length(column->column), WIDEST_INNER_TEXT));
        if (grid->markdown)
            column->width = TLD_MAX(column->width, NARROWEST_RULE);
    }
}

tld_status tld_grid_measure(tld_grid *grid, const tld_printer *printer, const tld_listing *listing)
{
    const tld_view *view = listing->view;
    *grid = (tld_grid){.markdown = printer->format == TLD_FORMAT_MARKDOWN};
    for (size_t i = 0; i < view->column_count; i++) {
        const tld_column *column = tld_view_column(view, i);
        if (view->chosen || !(column->flags & TLD_COLUMN_DETAIL)) {
            grid->columns[grid->count++] =
                (tld_grid_column){column, column->type, view->columns[i], 0};
            grid->wanted |= 1U << view->columns[i];
        }
    }

    measure_cells(grid, listing);
    for (size_t i = grid->count; !view->chosen && listing->count > 0 && i-- > 0;)
        if (grid->columns[i].width == 0 && grid->count > 1)
            drop(grid, i);
    fit_headings(grid, !(printer->flags & TLD_PRINT_NO_HEADER));
    if (grid->markdown)
        return TLD_OK;
    if (printer->width) {
        move_prose_under(grid, printer->width);
        fit_screen(grid, printer->width, listing);
    }
    for (size_t i = 0; i < grid->count; i++) {
        tld_grid_column *column = &grid->columns[i];
        if (column->widest <= column->width)
            continue;
        if (i + 1 == grid->count && is_prose(column))
            grid->ends_in_long_prose = true;
        else
            TLD_TRY(shorten(grid, column, listing));
    }
    return TLD_OK;
}

void tld_grid_free(tld_grid *grid)
{
    for (size_t i = 0; i < grid->count; i++)
        tld_short_forms_free(&grid->columns[i].short_forms);
}
