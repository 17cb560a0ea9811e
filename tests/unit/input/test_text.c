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

SUITE(text)
{
    ADD_CASES(tests, the_byte_order_mark_gives_the_encoding, files);
}
