#include "export/overview/screen.h"

#include <stdlib.h>

#include "profile/stats.h"

enum {
    USUAL_HEIGHT = 24,
    MARKDOWN_HEIGHT = 48
};

static tld_status count_lines(void *user, const void *data, size_t size)
{
    struct overview *overview = user;
    for (size_t i = 0; i < size; i++)
        overview->lines += ((const char *)data)[i] == '\n';
    tld_put_bytes(overview->target, data, size);
    return overview->target->status;
}

struct overview *overview_new(tld_writer *out, const struct results *results)
{
    struct overview *overview = calloc(1, sizeof *overview);
    if (!overview)
        return NULL;
    tld_writer_init(&overview->out, count_lines, overview);
    overview->target = out;
    overview->results = results;
    overview->style = results->selection;
    overview->profile = results->run->profile;
    return overview;
}

void overview_free(struct overview *overview)
{
    tld_arena_free(&overview->text);
    free(overview);
}

size_t screen_height(const struct overview *overview)
{
    if (is_markdown(overview))
        return MARKDOWN_HEIGHT;
    return overview->style->height ? overview->style->height : USUAL_HEIGHT;
}

size_t used_lines(struct overview *overview)
{
    (void)tld_writer_flush(&overview->out);
    return overview->lines;
}

size_t free_lines(struct overview *overview)
{
    return (size_t)tld_subtract_capped(screen_height(overview),
                                       used_lines(overview) + overview->reserved);
}

void sheet_add(struct sheet *sheet, const tld_cell *cells)
{
    for (size_t i = 0; i < sheet->schema.column_count && !sheet->failed; i++)
        sheet->failed = !TLD_APPEND(sheet->cells, cells[i]);
    sheet->row_count++;
}

static void fetch(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    const struct sheet *sheet = source;
    const size_t count = sheet->schema.column_count;
    (void)wanted;
    memcpy(cells, &sheet->cells.at[row * count], count * sizeof *cells);
}

tld_status print_sheet(struct overview *overview, struct sheet *sheet, bool titled)
{
    if (sheet->row_count == 0)
        return TLD_OK;
    if (used_lines(overview) > 0)
        tld_put_char(&overview->out, '\n');
    const struct selection *style = overview->style;
    const unsigned flags = (style->flags & TLD_PRINT_COLOR) | (titled ? TLD_PRINT_TITLES : 0);
    const tld_rows rows = {sheet->row_count, fetch, sheet};
    const tld_status status =
        sheet->failed ? TLD_E_MEMORY
                      : print_in_style(&overview->out, style, flags, &sheet->schema, &rows);
    free(sheet->cells.at);
    return status;
}
