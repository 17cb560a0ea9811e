#include "fixture.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

#define TEXT(value)                                                                                \
    {                                                                                              \
        .text = (value), .present = true                                                           \
    }
#define NUMBER(value)                                                                              \
    {                                                                                              \
        .number = (value), .present = true                                                         \
    }
#define REAL(value)                                                                                \
    {                                                                                              \
        .real = (value), .present = true                                                           \
    }
#define MISSING                                                                                    \
    {                                                                                              \
        .present = false                                                                           \
    }

static const tld_column columns[] = {
    {"name", TLD_COLUMN_TEXT, 0},
    {"count", TLD_COLUMN_NUMBER, 0},
    {"time", TLD_COLUMN_DURATION, 0},
    {"ratio", TLD_COLUMN_REAL, TLD_COLUMN_LESSER},
    {"guid", TLD_COLUMN_GUID, TLD_COLUMN_DETAIL},
};
static const tld_schema schema = {"layers", columns, COUNT(columns)};

typedef tld_cell row[COUNT(columns)];

static const row layers[] = {
    {TEXT("conv1"), NUMBER(10), NUMBER(2000000), REAL(0.5), NUMBER(UINT64_MAX)},
    {TEXT("relu"), NUMBER(9), MISSING, REAL(-1.25), NUMBER(0)},
    {TEXT("conv2"), NUMBER(10), NUMBER(1500), MISSING, NUMBER(7)},
};

/* Unwanted cells are left missing, so that a printer which reads one shows it. */
static void fetch(const void *source, size_t index, uint32_t wanted, tld_cell *cells)
{
    const tld_cell *row_cells = (const tld_cell *)source + index * COUNT(columns);

    for (size_t i = 0; i < COUNT(columns); i++)
        cells[i] = wanted >> i & 1 ? row_cells[i] : (tld_cell)MISSING;
}

static const tld_rows all_layers = {COUNT(layers), fetch, layers};

typedef struct {
    tld_format format;
    unsigned flags;
    size_t width;
} style;

/* Frees the view too. */
static bytes print(style how, tld_view *view, const tld_rows *rows)
{
    bytes output = {0};
    tld_printer *printer = tld_printer_new(how.format, how.flags, collect, &output);

    tld_printer_set_width(printer, how.width);
    ASSERT_OK(tld_printer_table(printer, view, rows));
    ASSERT_OK(tld_printer_finish(printer));
    tld_printer_free(printer);
    tld_view_free(view);
    return output;
}

/* Frees the output too. */
static void assert_printed(bytes output, const char *expected)
{
    ck_assert_str_eq(bytes_text(&output), expected);
    bytes_free(&output);
}

static tld_view *view_of(const char *column)
{
    tld_view *view = tld_view_new(&schema);

    ASSERT_OK(tld_view_select(view, column));
    return view;
}

static const struct {
    const char *where[2];
    const char *sort[2];
    size_t limit;
    const char *names;
} views[] = {
    {.where = {"count = 10"}, .names = "conv1\nconv2\n"},
    {.where = {"count!=10"}, .names = "relu\n"},
    {.where = {"count < 10"}, .names = "relu\n"},
    {.where = {"time >= 2ms"}, .names = "conv1\n"},
    {.where = {"time <= 1.5us"}, .names = "conv2\n"},
    {.where = {"time > 1s"}, .names = ""},
    {.where = {"time ="}, .names = "relu\n"},
    {.where = {"ratio < -1"}, .names = "relu\n"},
    {.where = {"guid = 18446744073709551615"}, .names = "conv1\n"},
    {.where = {"guid = 18446744073709551614"}, .names = ""},
    {.where = {"name ~ c*v?"}, .names = "conv1\nconv2\n"},
    {.where = {"name ~ conv*", "guid < 8"}, .names = "conv2\n"},
    {.sort = {"name"}, .names = "conv1\nconv2\nrelu\n"},
    {.sort = {"count"}, .names = "relu\nconv1\nconv2\n"},
    {.sort = {"-count"}, .names = "conv1\nconv2\nrelu\n"},
    {.sort = {"-count", "guid"}, .names = "conv2\nconv1\nrelu\n"},
    {.sort = {"time"}, .names = "conv2\nconv1\nrelu\n"},
    {.sort = {"-time"}, .names = "conv1\nconv2\nrelu\n"},
    {.limit = 2, .names = "conv1\nrelu\n"},
    {.where = {"count = 10"}, .sort = {"guid"}, .limit = 1, .names = "conv2\n"},
};

START_TEST(a_view_filters_sorts_and_limits)
{
    tld_view *view = view_of("name");

    for (size_t i = 0; i < 2 && views[_i].where[i]; i++)
        ASSERT_OK(tld_view_where(view, views[_i].where[i]));
    for (size_t i = 0; i < 2 && views[_i].sort[i]; i++)
        ASSERT_OK(tld_view_sort(view, views[_i].sort[i]));
    if (views[_i].limit)
        tld_view_limit(view, views[_i].limit);
    assert_printed(print((style){TLD_FORMAT_CSV, TLD_PRINT_NO_HEADER, 0}, view, &all_layers),
                   views[_i].names);
}
END_TEST

static const struct {
    tld_status (*change)(tld_view *, const char *);
    const char *argument;
    tld_status status;
} mistakes[] = {
    {tld_view_select, "nam", TLD_E_UNKNOWN},
    {tld_view_select, "name", TLD_E_INVALID},
    {tld_view_sort, "-names", TLD_E_UNKNOWN},
    {tld_view_where, "size = 1", TLD_E_UNKNOWN},
    {tld_view_where, "count", TLD_E_INVALID},
    {tld_view_where, "count = ten", TLD_E_INVALID},
    {tld_view_where, "count = -1", TLD_E_INVALID},
    {tld_view_where, "count = 2ms", TLD_E_INVALID},
    {tld_view_where, "time = 2 weeks", TLD_E_INVALID},
    {tld_view_where, "guid = 18446744073709551616", TLD_E_INVALID},
};

START_TEST(a_view_refuses_a_mistake)
{
    tld_view *view = view_of("name");

    ck_assert_int_eq(mistakes[_i].change(view, mistakes[_i].argument), mistakes[_i].status);
    tld_view_free(view);
}
END_TEST

static const struct {
    style style;
    size_t rows;
    const char *expected;
} formats[] = {
    {{TLD_FORMAT_CSV, 0, 0},
     2,
     "name,count,time,ratio,guid\nconv1,10,2000000,0.5,18446744073709551615\nrelu,9,,-1.25,0\n"},
    {{TLD_FORMAT_CSV, 0, 0}, 0, "name,count,time,ratio,guid\n"},
    {{TLD_FORMAT_TSV, TLD_PRINT_NO_HEADER, 0},
     2,
     "conv1\t10\t2000000\t0.5\t18446744073709551615\nrelu\t9\t\t-1.25\t0\n"},
    {{TLD_FORMAT_JSONL, 0, 0},
     2,
     "{\"table\":\"layers\",\"name\":\"conv1\",\"count\":10,\"time\":2000000,\"ratio\":0.5,"
     "\"guid\":\"18446744073709551615\"}\n"
     "{\"table\":\"layers\",\"name\":\"relu\",\"count\":9,\"time\":null,\"ratio\":-1.25,"
     "\"guid\":\"0\"}\n"},
};

START_TEST(prints_each_format)
{
    tld_rows rows = {formats[_i].rows, fetch, layers};

    assert_printed(print(formats[_i].style, tld_view_new(&schema), &rows), formats[_i].expected);
}
END_TEST

static bytes print_text(style how, const char *text)
{
    const row one = {TEXT(text)};

    return print(how, view_of("name"), &(tld_rows){1, fetch, one});
}

#define REPLACED "\xef\xbf\xbd"

static const struct {
    tld_format format;
    unsigned flags;
    const char *text;
    const char *printed;
} awkward[] = {
    {TLD_FORMAT_CSV, 0, "a,\"b\"", "\n\"a,\"\"b\"\"\"\n"},
    {TLD_FORMAT_CSV, 0, "a\nb", "\n\"a\nb\"\n"},
    {TLD_FORMAT_CSV, 0, "=1+1", "\n'=1+1\n"},
    {TLD_FORMAT_CSV, 0, "@a,b", "\n\"'@a,b\"\n"},
    {TLD_FORMAT_CSV, TLD_PRINT_VERBATIM, "=1+1", "\n=1+1\n"},
    {TLD_FORMAT_TSV, 0, "a\tb\nc\rd\\", "\na\\tb\\nc\\rd\\\\\n"},
    {TLD_FORMAT_TSV, 0, "-a", "\n'-a\n"},
    {TLD_FORMAT_JSON, 0, "a\"b\\c\n\033", "\"a\\\"b\\\\c\\n\\u001b\""},
    {TLD_FORMAT_MARKDOWN, 0, "a|b", "a\\|b"},
    {TLD_FORMAT_MARKDOWN, 0, "#5 @a", "#\u20605 @\u2060a"},
    {TLD_FORMAT_MARKDOWN, 0, "&5", "&amp;\u20605"},
    {TLD_FORMAT_MARKDOWN, 0, "Conv2D:100:5", "Conv2D:\u2060100:5"},
    {TLD_FORMAT_MARKDOWN, 0, "Conv2D:0:17 conv-1 5% a::b!", "Conv2D:0:17 conv-1 5% a::b!"},
    {TLD_FORMAT_TABLE, 0, "a\tb\n\033[m", "a\\tb\\n\\x1b[m"},
};

START_TEST(escapes_awkward_text)
{
    bytes output = print_text((style){awkward[_i].format, awkward[_i].flags, 0}, awkward[_i].text);

    ck_assert_msg(strstr(output.data, awkward[_i].printed), "printed %s", output.data);
    bytes_free(&output);
}
END_TEST

START_TEST(prints_only_valid_utf8)
{
    static const char valid[] = "\xc3\xa9\xe2\x82\xac\xf0\x9f\x99\x82";
    /* A stray byte, an overlong form, a surrogate, a code past U+10FFFF, and a cut character. */
    static const char *const invalid[] = {"\xff", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80",
                                          "\xe2\x82"};
    style how = {(tld_format)_i, 0, 0};
    bool for_people = how.format == TLD_FORMAT_TABLE || how.format == TLD_FORMAT_MARKDOWN;
    bytes output = print_text(how, valid);

    ck_assert_ptr_nonnull(strstr(output.data, valid));
    bytes_free(&output);
    for (size_t i = 0; i < COUNT(invalid); i++) {
        output = print_text(how, invalid[i]);
        ck_assert_ptr_null(strpbrk(output.data, invalid[i]));
        ck_assert_ptr_nonnull(strstr(output.data, for_people ? "\\x" : REPLACED));
        bytes_free(&output);
    }
}
END_TEST

static void fetch_note(const void *source, size_t index, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    cells[0] = (tld_cell){.number = index + 1, .present = true};
    cells[1] = (tld_cell){.text = source, .present = true};
}

START_TEST(prose_goes_under_its_row_on_a_narrow_screen)
{
    static const tld_column note_columns[] = {{"n", TLD_COLUMN_NUMBER},
                                              {"note", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE}};
    static const tld_schema notes = {"notes", note_columns, COUNT(note_columns)};
    const tld_rows rows = {1, fetch_note, "one two three four five"};

    assert_printed(print((style){TLD_FORMAT_TABLE, 0, 17}, tld_view_new(&notes), &rows),
                   "n\n-\n1\n    one two three\n    four five\n");
}
END_TEST

START_TEST(long_prose_is_printed_whole)
{
    static const tld_column note_columns[] = {{"n", TLD_COLUMN_NUMBER},
                                              {"note", TLD_COLUMN_TEXT, TLD_COLUMN_PROSE}};
    static const tld_schema notes = {"notes", note_columns, COUNT(note_columns)};
    char note[400];
    char expected[sizeof note + 32];
    (void)snprintf(note, sizeof note, "%0150d\t%0150d", 1, 2);
    (void)snprintf(expected, sizeof expected, "n  note\n-  -------\n1  %0150d\\t%0150d\n", 1, 2);
    const tld_rows rows = {1, fetch_note, note};

    assert_printed(print((style){TLD_FORMAT_TABLE, 0, 0}, tld_view_new(&notes), &rows), expected);
}
END_TEST

START_TEST(a_long_name_leaves_other_rows_narrow)
{
    char name[4001] = {0};
    const row rows[] = {{TEXT(name), NUMBER(1)}, {TEXT("relu"), NUMBER(2)}};

    memset(name, 'x', sizeof name - 1);
    bytes output = print((style){TLD_FORMAT_TABLE, 0, 0}, tld_view_new(&schema),
                         &(tld_rows){COUNT(rows), fetch, rows});
    const char *line = strstr(output.data, "relu");
    ck_assert_ptr_nonnull(line);
    ck_assert_uint_le(strlen(line), 120);
    bytes_free(&output);
}
END_TEST

static tld_status refuse(void *user, const void *data, size_t size)
{
    (void)user;
    (void)data;
    (void)size;
    return TLD_E_WRITE;
}

START_TEST(reports_a_failed_write)
{
    tld_view *view = tld_view_new(&schema);
    tld_printer *printer = tld_printer_new((tld_format)_i, 0, refuse, NULL);

    (void)tld_printer_table(printer, view, &all_layers); /* it may only have filled the buffer */
    ck_assert_int_eq(tld_printer_finish(printer), TLD_E_WRITE);
    tld_printer_free(printer);
    tld_view_free(view);
}
END_TEST

SUITE(table)
{
    ADD_CASES(tests, a_view_filters_sorts_and_limits, views);
    ADD_CASES(tests, a_view_refuses_a_mistake, mistakes);
    ADD_CASES(tests, prints_each_format, formats);
    ADD_CASES(tests, escapes_awkward_text, awkward);
    tcase_add_loop_test(tests, prints_only_valid_utf8, 0, TLD_FORMAT_MARKDOWN + 1);
    tcase_add_loop_test(tests, reports_a_failed_write, 0, TLD_FORMAT_MARKDOWN + 1);
    tcase_add_test(tests, a_long_name_leaves_other_rows_narrow);
    tcase_add_test(tests, prose_goes_under_its_row_on_a_narrow_screen);
    tcase_add_test(tests, long_prose_is_printed_whole);
}
