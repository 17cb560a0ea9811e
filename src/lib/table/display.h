/* A cell as people see it: numbers with units, text that is safe and no wider than its column. */
#ifndef TLD_TABLE_DISPLAY_H
#define TLD_TABLE_DISPLAY_H

#include "base/writer.h"

enum {
    TLD_WIDEST_CELL = 240,
    TLD_DISPLAY_SIZE = 1536, /* the most bytes that the functions below write */
};

/* Where some rendered text ends, and how many columns of a screen it takes. */
typedef struct tld_display {
    char *end;
    size_t width;
    bool is_cut;
} tld_display;

/* Text wider than `limit`, at most TLD_WIDEST_CELL, loses its middle: names differ at both ends. */
tld_display tld_display_text(char *out, const char *text, size_t limit, bool markdown);

/* The same text whole, for a sentence outside any table. */
void tld_put_prose(tld_writer *out, const char *text, bool markdown);

/* Ends a line that has `used` columns with this text, on further indented lines if need be. */
void tld_put_paragraph(tld_writer *out, const char *text, size_t used, size_t screen);

/* A present cell that is not text. */
tld_display tld_display_number(char *out, tld_column_type type, const tld_cell *cell);

#endif
