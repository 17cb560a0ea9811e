/* Making and comparing cells, and writing their numbers for machines. */
#ifndef TLD_TABLE_CELL_H
#define TLD_TABLE_CELL_H

#include <math.h>
#include <string.h>
#include <tldecode/table.h>

#include "base/compiler.h"

#define TLD_NO_CELL ((tld_cell){.present = false})
#define TLD_SCHEMA(name, title, columns)                                                           \
    (&(const tld_schema){name, columns, TLD_COUNT(columns), title})

static inline tld_cell tld_number_cell(uint64_t number)
{
    return (tld_cell){.number = number, .present = true};
}

static inline tld_cell tld_optional_cell(bool present, uint64_t number)
{
    return (tld_cell){.number = number, .present = present};
}

/* Of something that is numbered from 1: missing for 0. */
static inline tld_cell tld_ordinal_cell(uint64_t number)
{
    return tld_optional_cell(number > 0, number);
}

/* Missing for NULL. */
static inline tld_cell tld_text_cell(const char *text)
{
    return (tld_cell){.text = text, .present = text != NULL};
}

/* Missing unless it is finite. */
static inline tld_cell tld_real_cell(double real)
{
    return (tld_cell){.real = real, .present = isfinite(real)};
}

static inline bool tld_wants(uint32_t wanted, unsigned column)
{
    return wanted >> column & 1;
}

static inline bool tld_is_real(tld_column_type type)
{
    return type == TLD_COLUMN_REAL || type == TLD_COLUMN_PERCENT;
}

/* Orders two cells that are present, as strcmp() does. */
static inline int tld_compare_cells(tld_column_type type, const tld_cell *a, const tld_cell *b)
{
    if (type == TLD_COLUMN_TEXT)
        return a->text == b->text ? 0 : strcmp(a->text, b->text);
    if (tld_is_real(type))
        return TLD_ORDER(a->real, b->real);
    return TLD_ORDER(a->number, b->number);
}

/* Formats a present number for CSV or JSON, in the manner of base/number.h. */
char *tld_format_cell(char *out, tld_column_type type, const tld_cell *cell);

#endif
