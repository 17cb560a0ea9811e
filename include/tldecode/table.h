/*
 * Tables in any format. A schema lists typed columns, a view chooses among the columns and rows,
 * and a printer renders the rows of a source through a view.
 */
#ifndef TLDECODE_TABLE_H
#define TLDECODE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tldecode/status.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    TLD_MAX_COLUMNS = 32
};

/* How a column is compared and printed, and which member of a cell holds its value. */
typedef enum tld_column_type {
    TLD_COLUMN_TEXT,      /* text */
    TLD_COLUMN_NUMBER,    /* number */
    TLD_COLUMN_GUID,      /* number; a string in JSON, whose readers round past 2^53 */
    TLD_COLUMN_TIMESTAMP, /* number, in nanoseconds */
    TLD_COLUMN_DURATION,  /* number, in nanoseconds */
    TLD_COLUMN_REAL,      /* real */
    TLD_COLUMN_PERCENT,   /* real, from 0 to 100; people get a bar beside it */
    TLD_COLUMN_AMOUNT     /* number; people get three figures and a prefix, such as 1.23 M */
} tld_column_type;

/* Hints for the two formats that people read. A column chosen by name is always printed. */
enum tld_column_flag {
    TLD_COLUMN_LESSER = 1 << 0, /* goes, the last first, when the table is too wide */
    TLD_COLUMN_DETAIL = 1 << 1, /* is left out */
    TLD_COLUMN_PROSE = 1 << 2,  /* as the last column, goes under each row if it does not fit */
    TLD_COLUMN_CONTEXT = 1 << 3 /* goes before any other, if it is the same in every row */
};

typedef struct tld_column {
    const char *name;
    tld_column_type type;
    unsigned flags; /* a set of enum tld_column_flag */
} tld_column;

typedef struct tld_schema {
    const char *name;
    const tld_column *columns;
    size_t column_count; /* at most TLD_MAX_COLUMNS */
    const char *title;   /* for people; NULL means the name */
} tld_schema;

typedef struct tld_cell {
    union {
        uint64_t number;
        double real;
        const char *text; /* NUL-terminated, in any encoding */
    };
    bool present; /* false for a value that the row lacks */
} tld_cell;

/*
 * Fills `cells`, one for each column of the schema. Bit N of `wanted` is set if column N will be
 * read, so that costly cells can be left alone. Text must stay as it is until the table is printed.
 */
typedef void tld_row_fn(const void *source, size_t row, uint32_t wanted, tld_cell *cells);

typedef struct tld_rows {
    size_t count;
    tld_row_fn *fetch;
    const void *source;
} tld_rows;

typedef struct tld_view tld_view;

/*
 * A view of every column and row. `schema` must outlast it. Returns NULL without memory, or if the
 * schema has too many columns.
 */
tld_view *tld_view_new(const tld_schema *schema);
void tld_view_free(tld_view *view);

/*
 * Adds a column to those printed; the first call drops all the others.
 * Errors: TLD_E_UNKNOWN; TLD_E_INVALID if it is chosen already.
 */
tld_status tld_view_select(tld_view *view, const char *column);

/*
 * Keeps only the rows that meet "COLUMN OP VALUE", besides any earlier condition. OP is one of
 * = != < <= > >=, or ~ for a glob. A time may end in ns, us, ms or s. An empty VALUE stands for a
 * missing one.
 * Errors: TLD_E_UNKNOWN for the column; TLD_E_INVALID for the operator or value; TLD_E_MEMORY.
 */
tld_status tld_view_where(tld_view *view, const char *condition);

/*
 * Sorts by "COLUMN", or from the largest by "-COLUMN", with missing values last. A further call
 * breaks ties, and the remaining ties keep their order.
 * Errors: TLD_E_UNKNOWN; TLD_E_LIMIT past TLD_MAX_COLUMNS keys.
 */
tld_status tld_view_sort(tld_view *view, const char *key);

/* Keeps only the first `rows` rows, after the conditions and the sort. */
void tld_view_limit(tld_view *view, size_t rows);

typedef enum tld_format {
    TLD_FORMAT_TABLE,
    TLD_FORMAT_CSV,
    TLD_FORMAT_TSV,
    TLD_FORMAT_JSON,
    TLD_FORMAT_JSONL,
    TLD_FORMAT_MARKDOWN
} tld_format;

enum tld_print_flag {
    TLD_PRINT_NO_HEADER = 1 << 0,
    TLD_PRINT_VERBATIM = 1 << 1, /* no ' before text that a spreadsheet would run */
    TLD_PRINT_COLOR = 1 << 2,
    TLD_PRINT_TITLES = 1 << 3, /* name each table, in the formats that people read */
    TLD_PRINT_VISIBLE = 1 << 4 /* for a terminal: csv and tsv too spell out control characters */
};

/* Writes all `size` bytes and returns TLD_OK, or fails with TLD_E_WRITE. */
typedef tld_status tld_write_fn(void *user, const void *data, size_t size);

typedef struct tld_printer tld_printer;

/* `flags` is a set of enum tld_print_flag. Returns NULL without memory or for no such format. */
tld_printer *tld_printer_new(tld_format format, unsigned flags, tld_write_fn *write, void *user);
/* Writes nothing: what tld_printer_finish() has not written is lost. */
void tld_printer_free(tld_printer *printer);

/* The screen width that TLD_FORMAT_TABLE tries to fit; 0, the default, means any. */
void tld_printer_set_width(tld_printer *printer, size_t columns);

/*
 * Prints one table, as valid UTF-8 whatever its text. `rows` follows the view's schema.
 * Errors: TLD_E_MEMORY; what `write` returned, which every later call returns too.
 */
tld_status tld_printer_table(tld_printer *printer, const tld_view *view, const tld_rows *rows);

/* Ends the document and writes what is buffered. Error: what `write` returned. */
tld_status tld_printer_finish(tld_printer *printer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
