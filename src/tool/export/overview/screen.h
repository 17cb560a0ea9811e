/* The screen that an overview is to fit, and how much of it is used. */
#ifndef TLD_EXPORT_OVERVIEW_SCREEN_H
#define TLD_EXPORT_OVERVIEW_SCREEN_H

#include "tables/selection.h"

enum {
    USUAL_WIDTH = 80,
    TABLE_FRAME = 3, /* lines: an empty one, the headings and their rule */
    TITLED_FRAME = TABLE_FRAME + 1
};

struct overview {
    tld_writer out; /* counts the lines on their way to `target` */
    tld_writer *target;
    size_t lines;
    size_t reserved; /* lines, for what comes last */
    const struct results *results;
    const struct selection *style;
    const tld_profile *profile;
    tld_arena text; /* of cells */
};

/* NULL without memory. */
struct overview *overview_new(tld_writer *out, const struct results *results);
void overview_free(struct overview *overview);

static inline bool is_markdown(const struct overview *overview)
{
    return overview->style->format == TLD_FORMAT_MARKDOWN;
}

size_t screen_height(const struct overview *overview);
size_t used_lines(struct overview *overview);

/* The lines that are neither used nor reserved. */
size_t free_lines(struct overview *overview);

/* A few rows that are put together in memory. Set `schema` and zero the rest. */
struct sheet {
    tld_schema schema;
    TLD_ARRAY(tld_cell) cells;
    size_t row_count;
    bool failed; /* a row was lost for want of memory */
};

/* `cells` has one for each column. Their text must last until the sheet is printed. */
void sheet_add(struct sheet *sheet, const tld_cell *cells);

/* Prints it unless it has no rows, and frees it. Errors: TLD_E_MEMORY; the output's status. */
tld_status print_sheet(struct overview *overview, struct sheet *sheet, bool titled);

#endif
