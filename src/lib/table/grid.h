/* Which columns of a table people see, and how wide each is. */
#ifndef TLD_TABLE_GRID_H
#define TLD_TABLE_GRID_H

#include "table/display.h"
#include "table/printer.h"
#include "table/short_forms.h"

enum {
    TLD_COLUMN_GAP = 2,
    TLD_TEXT_CACHE_SIZE = 256
};

typedef struct tld_grid_column {
    const tld_column *column;
    tld_column_type type;
    uint8_t index; /* in the schema */
    size_t width;
    size_t widest; /* of its cells, if they are text */
    tld_short_forms short_forms;
} tld_grid_column;

/* A text's measurements, cached by its address: tables repeat a few names millions of times. */
typedef struct tld_text_metrics {
    const char *text;
    uint16_t width; /* one past TLD_WIDEST_CELL for any that is wider */
    bool plain;     /* it shows as its own `width` bytes */
} tld_text_metrics;

typedef struct tld_grid {
    tld_grid_column columns[TLD_MAX_COLUMNS];
    size_t count;
    uint32_t wanted;
    bool markdown;
    bool has_prose; /* a column that goes under each row, since it does not fit beside it */
    uint8_t prose;
    bool ends_in_long_prose; /* which is printed whole, since a sentence needs its middle */
    tld_text_metrics texts[TLD_TEXT_CACHE_SIZE];
} tld_grid;

/* Reads every listed row. tld_grid_free() is due in any case. Error: TLD_E_MEMORY. */
tld_status tld_grid_measure(tld_grid *grid, const tld_printer *printer, const tld_listing *listing);
void tld_grid_free(tld_grid *grid);

/* Measures a text without the cache. */
tld_text_metrics tld_grid_measure_text(const tld_grid *grid, const char *text);

static inline tld_text_metrics tld_grid_text_metrics(tld_grid *grid, const char *text)
{
    tld_text_metrics *metrics = &grid->texts[(uint32_t)((uintptr_t)text * 0x9E3779B1U) >> 24];
    if (metrics->text != text)
        *metrics = tld_grid_measure_text(grid, text);
    return *metrics;
}

#endif
