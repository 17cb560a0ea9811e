/* Bytes to text. */
#include "input/text.h"
#include "suites.h"

#include <stdlib.h>

#define SAVED(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *text;
} files[] = {
    {SAVED(""), ""},
    {SAVED("a\xC3\xA9"), "a\xC3\xA9"},
    {SAVED("\xEF\xBB\xBF"
           "a\xC3\xA9"),
     "a\xC3\xA9"},
    {SAVED("\xFF\xFE"), ""},
    {SAVED("\xFF\xFE"
           "a\0\xE9\0"),
     "a\xC3\xA9"},
    {SAVED("\xFE\xFF\0a\0\xE9"), "a\xC3\xA9"},
    {SAVED("\xFF\xFE\x3D\xD8\x00\xDE"), "\xF0\x9F\x98\x80"},
    /* Half of a surrogate pair, and a unit that is cut. */
    {SAVED("\xFF\xFE"
           "a\0\x3D\xD8z\0y"),
     "az"},
};

START_TEST(the_byte_order_mark_gives_the_encoding)
{
    tld_bytes text = {0};
    ck_assert(tld_bytes_append(&text, files[_i].bytes, files[_i].size));
    ASSERT_OK(text_decode(&text));
    ck_assert_str_eq((const char *)text.at, files[_i].text);
    ck_assert_uint_eq(text.count, strlen(files[_i].text));
    free(text.at);
}
END_TEST

static const struct {
    const char *bytes;
    size_t size;
    const char *text;
} logs[] = {
    {SAVED("\0\0a\0\0\0b\0"), "ab"},
    {SAVED("\x1B[1;32ma\x1B[m\x1B[K\x1B(Bb\x1B[?25l"), "ab"},
    {SAVED("\x1B]0;title\aa\x1B]8;;link\x1B\\b"), "ab"},
    {SAVED("a\r\nb\r\r\n50%\rc"), "a\nb\n50%\rc"},
    {SAVED("\u00A0\u00A0\u00B5s"), "  \u00B5s"},
    {SAVED("#011#011a_#11"), "\t\ta_#11"},
    {SAVED("#033[32ma#033[0m#015\nb"), "a\nb"},
    {SAVED("^[[32ma^[[0m^M\nb"), "a\nb"},
    {SAVED("\t\"conv#0110#015#033 a\u00A0b x^M^[\""), "\t\"conv#0110#015#033 a\u00A0b x^M^[\""},
    {SAVED("a\x1B\nb\x1B[1\nc\x1B"), "a\nb\nc"},
};

START_TEST(what_a_terminal_adds_is_taken_out)
{
    tld_bytes text = {0};
    ck_assert(tld_bytes_append(&text, logs[_i].bytes, logs[_i].size));
    ASSERT_OK(text_decode(&text));
    text_make_plain(&text);
    ck_assert_str_eq((const char *)text.at, logs[_i].text);
    ck_assert_uint_eq(text.count, strlen(logs[_i].text));
    free(text.at);
}
END_TEST

SUITE(text)
{
    ADD_CASES(tests, what_a_terminal_adds_is_taken_out, logs);
    ADD_CASES(tests, the_byte_order_mark_gives_the_encoding, files);
}
